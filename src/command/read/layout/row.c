#include "command/read/layout/row.h"

bool row_is_marked(span text) {
    text = span_trim(text);
    if (span_starts(text, "```")) return true; /* the fence around a table copied from Markdown */
    if (!span_starts(text, "#")) return false;
    /* A spreadsheet's #N/A, #DIV/0! or #NAME? is a cell. */
    size_t length = 1;
    while (length < text.length &&
           ((text.text[length] >= 'A' && text.text[length] <= 'Z') || text.text[length] == '/'))
        length++;
    const span rest = span_after(text, length);
    const bool is_error =
        length > 3 && (span_starts(rest, "!") || span_starts(rest, "?") || span_starts(rest, "0!"));
    return !is_error && !span_starts(text, "#N/A");
}

bool row_fits(fields *row, size_t width, dialect how) {
    if (row->count <= width) return row->count == width;
    if (how.separator == '\t' && fields_filled(row) == width) fields_drop_empty(row);
    return fields_trimmed_count(row) <= width;
}

static bool has_row_shape(const reading *job, fields *row, dialect how) {
    if (!row_fits(row, job->columns.count, how)) return false;
    const span first = row->at[0];
    if (job->content == CONTENT_MIXED && first.length > 1 && span_starts(first, "#") &&
        !span_starts(first, "# "))
        return true;
    for (size_t i = 1; i < row->count; i++)
        if (cell_classify(row->at[i], &job->missing) == CELL_NUMBER) return true;
    return false;
}

bool row_is_comment(const reading *job, span text, fields *row, dialect how) {
    if (!row_is_marked(text) || record_has_lines(text)) return false;
    if (row->count > 0 && is_missing_word(&job->missing, row->at[0])) return false;
    if (!has_row_shape(job, row, how)) return true;
    const bool spaced = span_starts(span_trim(text), "# ");
    if (job->columns.at[0].kind != COLUMN_NUMBERS) { /* "# 0.1 0.2" is the row of the word # */
        for (size_t i = 1; spaced && how.separator == ' ' && i < job->columns.count; i++)
            if (cell_classify(row->at[i], &job->missing) != CELL_NUMBER) return true;
        return false;
    }
    /* Among numbers, "#NV" and "####" are a spreadsheet's cells, and "#17" a row commented out. */
    const span rest = span_trim(span_after(row->at[0], 1));
    return spaced || rest.length == 0 || cell_classify(rest, &job->missing) != CELL_TEXT;
}

void row_note_commented_out(reading *job, record line, fields *row, dialect how) {
    if (job->told_of_commented_rows || !row_is_marked(line.text) ||
        fields_split(row, line.text, how) != SPLIT_OK || !has_row_shape(job, row, how))
        return;
    job->told_of_commented_rows = true;
    io_note(&job->options,
            "%s: passed over line %" PRIu64
            ", '%s', and any like it, as a comment; if it is a row, "
            "put its first cell in quotes",
            job->file, line.line, excerpt(line.text).text);
}

/* The share of the columns of numbers in which the row has one. */
static double share_of_numbers(const reading *job, const fields *row) {
    double wanted = 0;
    double found = 0;
    for (size_t i = 0; i < job->columns.count; i++) {
        if (job->columns.at[i].kind != COLUMN_NUMBERS) continue;
        wanted++;
        found += i < row->count && cell_classify(row->at[i], &job->missing) == CELL_NUMBER;
    }
    return found > 0 ? found / wanted : 0;
}

/* Likewise for text that `how` splits to the table's width; else 0. */
static double share_as_row(const reading *job, span text, fields *row, dialect how) {
    const bool fits =
        fields_split(row, text, how) == SPLIT_OK && row_fits(row, job->columns.count, how);
    return fits ? share_of_numbers(job, row) : 0;
}

bool row_is_mostly_numbers(const reading *job, span text, fields *scratch, dialect how) {
    return share_as_row(job, text, scratch, how) > 0.5;
}

/* Two stray quotes, as in `"Big one` and `screen 7"`, make one field of the rows between them. */
static bool swallows_rows(const reading *job, dialect how, record r, fields *row) {
    if (!record_has_lines(r.text)) return false;
    dialect bare = how;
    bare.quote = 0;
    cursor lines = {.rest = r.text, .is_last = true};
    ptrdiff_t lead = 0; /* of the lines that are rows by themselves */
    for (record line; cursor_next(&lines, bare, &line);)
        if (line.text.length > 0) lead += row_is_mostly_numbers(job, line.text, row, bare) ? 1 : -1;
    return lead > 0;
}

bool row_is_prose(const reading *job, dialect how, record r, fields *scratch, bool after_gap) {
    const size_t width = job->columns.count;
    for (const char *separator = ",;\t| "; *separator; separator++)
        if (share_as_row(job, r.text, scratch, (dialect){*separator, how.quote, false}) >
            (after_gap ? 0.5 : 0))
            return false;
    if (fields_split(scratch, r.text, how) != SPLIT_OK || scratch->count == 0 ||
        cell_classify(scratch->at[0], &job->missing) != CELL_TEXT)
        return false;
    size_t values = 0; /* numbers, and marks for a missing one */
    size_t words = span_has(scratch->at[0], ' ') || span_has(scratch->at[0], ':');
    for (const span *cell = scratch->at; cell < scratch->at + scratch->count; cell++)
        if (cell->length > 0)
            ++*(cell_classify(*cell, &job->missing) == CELL_TEXT ? &words : &values);
    const bool fits = row_fits(scratch, width, how);
    if (values > 0) /* "Source: a bank, 2020", but not "New York 7 1" */
        return after_gap && !fits && words > values;
    if (fits && fields_filled(scratch) > 1) return after_gap && how.separator == ' ';
    return after_gap || !fits || (width > 1 && job->columns.at[0].kind == COLUMN_NUMBERS);
}

static bool fail_ragged(const reading *job, dialect how, record r, size_t count, io_error *error) {
    const size_t width = job->columns.count;
    return io_fail(error,
                   "%s, line %" PRIu64 ", column %zu: the row has %zu field%s between %s, and the "
                   "table has %zu; %s, or check --separator",
                   job->file, r.line, (count < width ? count : width) + 1, count, plural(count),
                   separator_name(how.separator), width,
                   count < width ? "fill it in or remove it"
                                 : "put quotes around fields that hold the separator");
}

row_status row_split(const reading *job, dialect how, record r, fields *row, io_error *error) {
    const size_t width = job->columns.count;
    const split_status status =
        swallows_rows(job, how, r, row) ? SPLIT_BAD_QUOTE : fields_split(row, r.text, how);
    if (status != SPLIT_OK) row->count = 0;
    if (row_is_comment(job, r.text, row, how)) return ROW_PASSED;
    if (status != SPLIT_OK) {
        /* For a table of numbers, advice.c tries the options before it suggests one. */
        record_fail_split(job->file, r.line, status, job->content != CONTENT_NUMBERS, error);
        return ROW_FAULTY;
    }
    /* pandas writes "" for a missing value in a lone column, to tell it from an empty row. */
    if (fields_filled(row) == 0 && !(width == 1 && how.quote && span_has(r.text, how.quote)))
        return ROW_PASSED;
    const bool fits = row_fits(row, width, how) || fail_ragged(job, how, r, row->count, error);
    return fits ? ROW_READ : ROW_FAULTY;
}
