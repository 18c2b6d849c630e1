#include "command/read/delimited/sample.h"

#include "command/read/delimited/foreign.h"
#include "command/read/message.h"

bool sample_fetch(records *text, const reading *job, uint64_t skip, io_error *error) {
    enum { FEWEST_LINES = 8 }; /* however long they are */
    span start;
    return source_peek(job->input, 1, &start, error) &&
           foreign_refuse_binary(job->file, start, error) &&
           records_open(text, job->input, error) && records_skip_lines(text, skip, error) &&
           records_look_ahead(text, FEWEST_LINES, error);
}

static bool is_marked(span text) {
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

bool sample_next_line(sample *s) {
    for (s->after_gap = false; s->rows_seen < SAMPLE_ROWS; s->after_gap = true) {
        s->before = s->next;
        if (!cursor_next(&s->next, s->how, &s->record)) return false;
        s->status = fields_split(s->row, s->record.text, s->how);
        if (s->status != SPLIT_OK) s->row->count = 0;
        if (s->status == SPLIT_OK && fields_filled(s->row) == 0) continue;
        s->is_marked = is_marked(s->record.text);
        s->rows_seen += !s->is_marked;
        return true;
    }
    return false;
}

bool sample_next(sample *s) {
    while (sample_next_line(s)) {
        if (!s->is_marked) return true;
        /* "#17,0.5,2" and "#ff8800,3" are more likely rows with a name than comments. */
        const span first = s->row->count > 1 ? s->row->at[0] : (span){0};
        if (s->hash_may_name_rows && first.length > 1 && !span_has(first, ' ')) {
            s->rows_seen++;
            return true;
        }
    }
    return false;
}

size_t sample_count_numbers(const sample *s) {
    size_t count = 0;
    for (size_t i = 0; i < s->row->count; i++) count += sample_cell(s, i) == CELL_NUMBER;
    return count;
}

bool row_fits(fields *row, size_t width, dialect how) {
    if (row->count <= width) return row->count == width;
    if (how.separator == '\t' && fields_filled(row) == width) fields_drop_empty(row);
    return fields_trimmed_count(row) <= width;
}

static bool has_row_shape(const reading *job, fields *row, dialect how) {
    if (!row_fits(row, job->columns.count, how)) return false;
    const span first = row->at[0];
    if (job->rows_may_be_words && first.length > 1 && span_starts(first, "#") &&
        !span_starts(first, "# "))
        return true;
    for (size_t i = 1; i < row->count; i++)
        if (cell_classify(row->at[i], &job->missing) == CELL_NUMBER) return true;
    return false;
}

bool row_is_comment(const reading *job, span text, fields *row, dialect how) {
    if (!is_marked(text) || span_has(text, '\n') || span_has(text, '\r')) return false;
    if (row->count > 0 && is_missing_word(&job->missing, row->at[0])) return false;
    if (!has_row_shape(job, row, how)) return true;
    const bool spaced = span_starts(span_trim(text), "# ");
    if (job->columns.at[0].kind != COLUMN_NUMBERS) { /* "# 0.1 0.2" is the row of the word # */
        for (size_t i = 1; spaced && how.separator == ' ' && i < job->columns.count; i++)
            if (cell_classify(row->at[i], &job->missing) != CELL_NUMBER) return true;
        return false;
    }
    /* Among numbers, "#NV" and "####" are a spreadsheet's cells, and "#17" a row struck out. */
    const span rest = span_trim(span_after(row->at[0], 1));
    return spaced || rest.length == 0 || cell_classify(rest, &job->missing) != CELL_TEXT;
}

void row_note_struck_out(reading *job, record line, fields *row, dialect how) {
    if (job->told_of_struck_rows || !is_marked(line.text) ||
        fields_split(row, line.text, how) != SPLIT_OK || !has_row_shape(job, row, how))
        return;
    job->told_of_struck_rows = true;
    io_note(&job->options,
            "%s: passed over line %" PRIu64
            ", '%s', and any like it, as a comment; if it is a row, "
            "put its first cell in quotes",
            job->file, line.line, excerpt(line.text).text);
}
