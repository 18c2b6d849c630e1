/* Nearly every row is plain numbers and separators, and is read in one pass. At the first surprise
 * the row is read again with care: split into fields, then judged a cell at a time. */
#include "io/delimited/row.h"

#include "io/delimited/sample.h"
#include "io/message.h"
#include "io/number.h"

#include <math.h>
#include <stdio.h>

static const char *skip_spaces(const char *p, const char *end) {
    while (p < end && *p == ' ') p++;
    return p;
}

/* Where a field that is not in use ends; NULL if it needs care. */
static const char *skip_field(const char *p, const char *end, const column *c, dialect how) {
    const char *first = p;
    const char other = (char)(how.separator == ' ' ? '\t' : how.separator);
    if (how.quote && p < end &&
        *p == how.quote) { /* the simplest kind only, such as R's row names */
        p = memchr(p + 1, how.quote, (size_t)(end - p - 1));
        return p && c->kind != COLUMN_EMPTY ? p + 1 : NULL;
    }
    for (; p < end && *p != how.separator && *p != other; p++)
        if (*p == how.quote) return NULL;
    if (p == first) return how.squeeze || how.separator == ' ' ? NULL : p;
    return c->kind == COLUMN_EMPTY ? NULL : p;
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
                              : skip_field(p, end, c, how);
        if (!p) return false;
        if (c == last) break;
        if (p == end || *p++ != how.separator) return false;
    }
    while (p < end && (*p == how.separator || *p == ' ')) p++;
    return p == end;
}

bool row_fail_split(const char *file, uint64_t line, split_status status, io_error *error) {
    if (status == SPLIT_NO_MEMORY) return io_fail_memory(error);
    if (status == SPLIT_TOO_MANY)
        return io_fail(error, "%s, line %" PRIu64 ": the row has more than the limit of %d columns",
                       file, line, GLC_MAX_COLUMNS);
    return io_fail(error,
                   "%s, line %" PRIu64 ": a quote opens here and is not closed where a field ends; "
                   "double the quotes inside quoted text, or use --quote none",
                   file, line);
}

/* Near the top, a faulty row may mean that the table was not found where it is. */
static phrase advice_on_layout(const row_rules *rules, uint64_t line) {
    enum { NEAR_TOP = 30 };
    phrase advice = {{0}};
    if (line == rules->first_line && !rules->job->columns.has_header)
        (void)snprintf(
            advice.text, sizeof advice.text,
            ". If this line is the header, use --header yes; if a title, --skip %" PRIu64, line);
    else if (line < rules->first_line + NEAR_TOP)
        (void)snprintf(advice.text, sizeof advice.text,
                       ". If this line is the header, or holds units, use --skip %" PRIu64,
                       line - 1);
    return advice;
}

static bool fail_ragged(const row_rules *rules, record r, size_t count, io_error *error) {
    const size_t width = rules->job->columns.count;
    const char *cause = count < width ? "fill it in or remove it"
                                      : "put quotes around fields that hold the separator";
    if (count > width && span_has(r.text, '\'') && rules->syntax.how.quote != '\'')
        cause = "if its text stands in single quotes, use --quote \"'\"";
    return io_fail(error,
                   "%s, line %" PRIu64 ", column %zu: the row has %zu field%s between %s, and the "
                   "table has %zu; %s, or check --separator%s",
                   rules->job->file, r.line, (count < width ? count : width) + 1, count,
                   plural(count), separator_name(rules->syntax.how.separator), width, cause,
                   r.line == rules->first_line ? advice_on_layout(rules, r.line).text : "");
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

static bool fail_not_a_number(cell_place cell, const fields *row, io_error *error) {
    const row_rules *rules = cell.rules;
    const char decimal = rules->syntax.decimal;
    const char other = decimal == '.' ? ',' : '.';
    double value = 0;
    const bool other_decimal = number_parse(cell.text, other, 0, &value);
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

    size_t words = 0;
    for (size_t i = 0; i < row->count; i++)
        words += cell_classify(row->at[i], &rules->job->missing) != CELL_NUMBER;
    const bool may_be_header =
        words == row->count || (cell.line == rules->first_line && !rules->job->columns.has_header);
    return fail_cell(cell,
                     "is not a number; correct it, name it in --na if it means a missing value, or "
                     "leave the column out with --ignore",
                     may_be_header ? advice_on_layout(rules, cell.line).text : "", error);
}

static bool read_cell(cell_place cell, const fields *row, row_target to, io_error *error) {
    const reading *job = cell.rules->job;
    const syntax *how = &cell.rules->syntax;
    const column *c = &job->columns.at[cell.index];
    if (!column_is_used(c)) {
        const bool seemed_empty = c->role == ROLE_LEFT_OUT && c->kind == COLUMN_EMPTY;
        if (!seemed_empty || cell_classify(cell.text, &job->missing) != CELL_NUMBER) return true;
        return fail_cell(cell, "is in a column that was left out because it starts empty",
                         "; name the column in --columns or in --ignore", error);
    }
    if (how->doubts_points && span_has(cell.text, '.') &&
        cell_thousands_mark(cell.text, ',') == '.')
        return fail_cell(cell, "could have decimals or thousands; say which with ",
                         "--decimal . or --thousands .", error);
    double value = 0;
    if (number_parse(cell.text, how->decimal, how->thousands, &value)) {
        if (is_missing_number(&job->missing, value)) value = NAN;
    } else if (is_missing_word(&job->missing, cell.text) ||
               (job->words_are_missing && cell_classify(cell.text, &job->missing) == CELL_TEXT)) {
        value = NAN;
    } else if (cell_is_infinity(cell.text)) {
        value = INFINITY;
    } else {
        return fail_not_a_number(cell, row, error);
    }
    *place_of(c, to) = value;
    const char *objection = format_objection(job, c, value);
    return !objection || fail_cell(cell, objection, "", error);
}

row_status row_split(const row_rules *rules, record r, fields *row, io_error *error) {
    const dialect how = rules->syntax.how;
    const size_t width = rules->job->columns.count;
    const split_status status = fields_split(row, r.text, how);
    if (status != SPLIT_OK) row->count = 0;
    if (row_is_comment(rules->job, r.text, row, how)) return ROW_PASSED;
    if (status != SPLIT_OK) {
        row_fail_split(rules->job->file, r.line, status, error);
        return ROW_FAULTY;
    }
    /* pandas writes "" for a missing value in a lone column, to tell it from an empty row. */
    if (fields_filled(row) == 0 && !(width == 1 && how.quote && span_has(r.text, how.quote)))
        return ROW_PASSED;
    const bool fits = row_fits(row, width, how) || fail_ragged(rules, r, row->count, error);
    return fits ? ROW_READ : ROW_FAULTY;
}

static row_status read_with_care(const row_rules *rules, record r, fields *row, row_target to,
                                 io_error *error) {
    const row_status status = row_split(rules, r, row, error);
    for (size_t i = 0; status == ROW_READ && i < rules->job->columns.count; i++)
        if (!read_cell((cell_place){rules, r.line, i, row->at[i]}, row, to, error))
            return ROW_FAULTY;
    return status;
}

row_status row_parse(const row_rules *rules, record r, fields *scratch, row_target to,
                     io_error *error) {
    return read_plain(rules, r.text, to) ? ROW_READ : read_with_care(rules, r, scratch, to, error);
}
