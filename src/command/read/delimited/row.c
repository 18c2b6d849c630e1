/* Nearly every row is plain numbers and separators, and is read in one pass. At the first surprise
 * the row is read again with care: split into fields, then judged a cell at a time. */
#include "command/read/delimited/row.h"

#include "command/read/cell/number.h"

#include <math.h>

static const char *skip_spaces(const char *p, const char *end) {
    while (p < end && *p == ' ') p++;
    return p;
}

/* Whether a number would show that the column was left out in error. */
static bool is_watched(const row_rules *rules, const column *c) {
    return c->role == ROLE_LEFT_OUT &&
           (c->kind == COLUMN_EMPTY ||
            (rules->habits && rules->habits[c - rules->job->columns.at].mark.text[0]));
}

/* Where a field that is not in use ends; NULL if it needs care. */
static const char *skip_field(const char *p, const char *end, bool watched, dialect how) {
    const char *first = p;
    const char other = (char)(how.separator == ' ' ? '\t' : how.separator);
    if (how.quote && p < end &&
        *p == how.quote) { /* the simplest kind only, such as R's row names */
        p = memchr(p + 1, how.quote, (size_t)(end - p - 1));
        if (!p || span_has(span_between(first, p), how.separator)) return NULL;
        p++;
    }
    for (; p < end && *p != how.separator && *p != other; p++)
        if (*p == how.quote) return NULL;
    if (p == first) return how.squeeze || how.separator == ' ' ? NULL : p;
    for (; watched && first < p; first++)
        if (is_digit(*first)) return NULL;
    return p;
}

static double *place_of(const column *c, row_target to) {
    return c->role == ROLE_WEIGHTS ? to.weight : to.features + c->feature;
}

/* Where a field that is in use ends; NULL if it needs care. */
static const char *take_field(const char *p, const char *end, const column *c, char decimal,
                              const missing_marks *missing, row_target to) {
    double *value = place_of(c, to);
    p = number_scan(p, end, decimal, value);
    if (!p || isinf(*value) || is_missing_number(missing, *value)) return NULL;
    return c->role == ROLE_WEIGHTS && *value < 0 ? NULL : p;
}

static bool read_plain(const row_rules *rules, span text, row_target to) {
    const reading *job = rules->job;
    const dialect how = rules->syntax.how;
    char decimal = rules->syntax.decimal;
    if (decimal == how.separator) decimal = '\n'; /* outside quotes it can only separate */
    if (span_starts(span_trim(text), "#")) return false;
    if (rules->syntax.doubts_points && span_has(text, '.')) return false;

    const char *p = text.text;
    const char *end = span_end(text);
    const column *last = job->columns.at + job->columns.count - 1;
    for (const column *c = job->columns.at;; c++) {
        p = skip_spaces(p, end);
        p = column_is_used(c) ? take_field(p, end, c, decimal, &job->missing, to)
                              : skip_field(p, end, is_watched(rules, c), how);
        if (!p) return false;
        if (c == last) break;
        if (p == end || *p++ != how.separator) return false;
    }
    while (p < end && (*p == how.separator || *p == ' ')) p++;
    return p == end;
}

static bool fail_quote(const char *file, uint64_t line, const char *advice, io_error *error) {
    return io_fail(error,
                   "%s, line %" PRIu64 ": a quote opens here and is not closed where a field ends; "
                   "double the quotes inside quoted text%s",
                   file, line, advice);
}

bool row_fail_split(const char *file, uint64_t line, split_status status, io_error *error) {
    if (status == SPLIT_NO_MEMORY) return io_fail_memory(error);
    if (status == SPLIT_TOO_MANY)
        return io_fail(error, "%s, line %" PRIu64 ": the row has more than the limit of %d columns",
                       file, line, GLC_MAX_COLUMNS);
    return fail_quote(file, line, ", or use --quote none", error);
}

static bool fail_ragged(const row_rules *rules, record r, size_t count, io_error *error) {
    const size_t width = rules->job->columns.count;
    return io_fail(error,
                   "%s, line %" PRIu64 ", column %zu: the row has %zu field%s between %s, and the "
                   "table has %zu; %s, or check --separator",
                   rules->job->file, r.line, (count < width ? count : width) + 1, count,
                   plural(count), separator_name(rules->syntax.how.separator), width,
                   count < width ? "fill it in or remove it"
                                 : "put quotes around fields that hold the separator");
}

typedef struct cell_place {
    const row_rules *rules;
    uint64_t line;
    size_t index;
    span text;
} cell_place;

static bool fail_cell(cell_place cell, const char *fault, const char *advice, io_error *error) {
    const reading *job = cell.rules->job;
    const char *mark = cell.text.length > 0 ? "'" : "";
    return io_fail(error, "%s, line %" PRIu64 ", column %s: %s%s%s %s%s", job->file, cell.line,
                   column_label(cell.index, job->columns.at[cell.index].name).text, mark,
                   cell.text.length > 0 ? excerpt(cell.text).text : "the empty cell", mark, fault,
                   advice);
}

static const char *thousands_option(char mark) {
    switch (mark) {
    case ',': return "--thousands ,";
    case '.': return "--thousands .";
    case ' ': return "--thousands space";
    default: return "--thousands \"'\"";
    }
}

static bool fail_not_a_number(cell_place cell, io_error *error) {
    const row_rules *rules = cell.rules;
    const char decimal = rules->syntax.decimal;
    const char other = decimal == '.' ? ',' : '.';
    double value = 0;
    const bool other_decimal = cell_parse(cell.text, other, 0, &value);
    char mark = cell_thousands_mark(cell.text, decimal);
    if (mark && other_decimal)
        return fail_cell(
            cell, "could have decimals or thousands; say which with ",
            other == ',' ? "--decimal , or --thousands ," : "--decimal . or --thousands .", error);
    if (other_decimal)
        return fail_cell(cell, other == ',' ? "has a decimal comma" : "has a decimal point",
                         "; write all numbers one way, and name it with --decimal", error);
    if (!mark) mark = cell_thousands_mark(cell.text, other);
    if (mark)
        return fail_cell(cell, "seems to group its digits; use --ignore for the column, or ",
                         thousands_option(mark), error);
    if (rules->job->columns.at[cell.index].kind != COLUMN_NUMBERS)
        return fail_cell(cell, "is not a number, and the column holds text; choose another", "",
                         error);
    return fail_cell(cell,
                     "is not a number; correct it, name it in --na if it means a missing value, or "
                     "leave the column out with --ignore",
                     "", error);
}

static bool read_cell(cell_place cell, row_target to, io_error *error) {
    const reading *job = cell.rules->job;
    const syntax *how = &cell.rules->syntax;
    const column *c = &job->columns.at[cell.index];
    const column_habit *habit = cell.rules->habits ? &cell.rules->habits[cell.index] : NULL;
    if (!column_is_used(c)) {
        if (!is_watched(cell.rules, c) || cell_classify(cell.text, &job->missing) != CELL_NUMBER)
            return true;
        if (c->kind == COLUMN_EMPTY || !habit)
            return fail_cell(cell, "is in a column that was left out because it starts empty",
                             "; name the column in --columns or in --ignore", error);
        io_error advice;
        io_fail(&advice,
                "'%s'. If that means a missing value, name it in --na, choose the features "
                "with --columns and use --missing; else name the column in --ignore",
                habit->mark.text);
        return fail_cell(cell, "is a number in a column that was left out because it is full of ",
                         advice.message, error);
    }
    if (how->doubts_points && span_has(cell.text, '.') &&
        cell_thousands_mark(cell.text, ',') == '.')
        return fail_cell(cell, "could have decimals or thousands; say which with ",
                         "--decimal . or --thousands .", error);
    double value = 0;
    if (cell_parse(cell.text, how->decimal, how->thousands, &value)) {
        const char *unit = habit && habit->unit ? cell_unit(cell.text) : NULL;
        if (unit && unit != habit->unit)
            return fail_cell(cell, "has another unit than the numbers above, which are in ",
                             habit->unit, error);
        if (is_missing_number(&job->missing, value)) value = NAN;
    } else if (is_missing_word(&job->missing, cell.text) ||
               (job->words_are_missing && cell_classify(cell.text, &job->missing) == CELL_TEXT)) {
        value = NAN;
    } else if (cell_is_infinity(cell.text)) {
        value = INFINITY;
    } else {
        return fail_not_a_number(cell, error);
    }
    *place_of(c, to) = value;
    const char *objection = format_objection(job, c, value);
    return !objection || fail_cell(cell, objection, "", error);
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

static bool has_line_end(span text) {
    return span_has(text, '\n') || span_has(text, '\r');
}

/* Two stray quotes, as in `"Big one` and `screen 7"`, make one field of the rows between them. */
static bool swallows_rows(const row_rules *rules, record r, fields *row) {
    if (!has_line_end(r.text)) return false;
    dialect bare = rules->syntax.how;
    bare.quote = 0;
    cursor lines = {.rest = r.text, .is_last = true};
    ptrdiff_t lead = 0; /* of the lines that are rows by themselves */
    for (record line; cursor_next(&lines, bare, &line);)
        if (line.text.length > 0)
            lead += row_is_mostly_numbers(rules->job, line.text, row, bare) ? 1 : -1;
    return lead > 0;
}

bool row_is_prose(const row_rules *rules, record r, fields *scratch, bool after_gap) {
    const reading *job = rules->job;
    const dialect how = rules->syntax.how;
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

row_status row_split(const row_rules *rules, record r, fields *row, io_error *error) {
    const dialect how = rules->syntax.how;
    const size_t width = rules->job->columns.count;
    const split_status status =
        swallows_rows(rules, r, row) ? SPLIT_BAD_QUOTE : fields_split(row, r.text, how);
    if (status != SPLIT_OK) row->count = 0;
    if (row_is_comment(rules->job, r.text, row, how)) return ROW_PASSED;
    if (status != SPLIT_OK) {
        if (status == SPLIT_BAD_QUOTE && rules->habits) /* the caller tries its own advice */
            fail_quote(rules->job->file, r.line, "", error);
        else
            row_fail_split(rules->job->file, r.line, status, error);
        return ROW_FAULTY;
    }
    /* pandas writes "" for a missing value in a lone column, to tell it from an empty row. */
    if (fields_filled(row) == 0 && !(width == 1 && how.quote && span_has(r.text, how.quote)))
        return ROW_PASSED;
    const bool fits = row_fits(row, width, how) || fail_ragged(rules, r, row->count, error);
    return fits ? ROW_READ : ROW_FAULTY;
}

/* A lone feature's missing value is left to --missing, like any other. */
static bool lacks_all_features(const reading *job, const fields *row) {
    double value = 0;
    for (size_t i = 0; i < job->columns.count; i++)
        if (job->columns.at[i].role == ROLE_FEATURE &&
            !is_missing_word(&job->missing, row->at[i]) &&
            !(cell_parse(row->at[i], job->decimal, 0, &value) &&
              is_missing_number(&job->missing, value)))
            return false;
    return job->columns.feature_count > 1;
}

/* A row may be skipped unless more would be lost: lines that an open quote has taken, or a column
 * that was left out in error. */
static row_status fault(bool is_the_rows_own, io_error *error) {
    error->bad_row = is_the_rows_own;
    return ROW_FAULTY;
}

static row_status read_with_care(const row_rules *rules, record r, fields *row, row_target to,
                                 io_error *error) {
    const columns *all = &rules->job->columns;
    const row_status status = row_split(rules, r, row, error);
    if (status == ROW_FAULTY) return fault(!has_line_end(r.text), error);
    if (fields_filled(row) == 0 &&
        (status == ROW_READ || (row->count > 1 && row->count >= all->count)))
        return ROW_EMPTY;
    if (status == ROW_PASSED) return status;
    const bool is_valueless = lacks_all_features(rules->job, row);
    for (size_t i = 0; i < all->count; i++) {
        const column *c = &all->at[i];
        if (is_valueless && column_is_used(c) &&
            (c->role == ROLE_FEATURE || is_missing_word(&rules->job->missing, row->at[i])))
            *place_of(c, to) = c->role == ROLE_FEATURE ? NAN : 0;
        else if (!read_cell((cell_place){rules, r.line, i, row->at[i]}, to, error))
            return fault(column_is_used(c), error);
    }
    return is_valueless ? ROW_VALUELESS : ROW_READ;
}

row_status row_parse(const row_rules *rules, record r, fields *scratch, row_target to,
                     io_error *error) {
    return read_plain(rules, r.text, to) ? ROW_READ : read_with_care(rules, r, scratch, to, error);
}
