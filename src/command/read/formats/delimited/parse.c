/* Nearly every row is plain numbers and separators, and is read in one pass. At the first surprise
 * the row is read again with care: split into fields, then judged a cell at a time. */
#include "command/read/formats/delimited/parse.h"

#include "command/read/cell/number.h"

static const char *skip_spaces(const char *p, const char *end) {
    while (p < end && *p == ' ') p++;
    return p;
}

/* Whether a number would show that the column was left out in error. */
static bool is_watched(const column *c) {
    return c->role == ROLE_LEFT_OUT && (c->kind == COLUMN_EMPTY || c->placeholder);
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

static bool read_plain(const layout *l, span text, row_target to) {
    const reading *job = l->job;
    const dialect how = l->syntax.how;
    char decimal = l->syntax.decimal;
    if (decimal == how.separator) decimal = '\n'; /* outside quotes it can only separate */
    if (span_starts(span_trim(text), "#")) return false;
    if (l->syntax.doubts_points && span_has(text, '.')) return false;

    const char *p = text.text;
    const char *end = span_end(text);
    const column *last = job->columns.at + job->columns.count - 1;
    for (const column *c = job->columns.at;; c++) {
        p = skip_spaces(p, end);
        p = column_is_used(c) ? take_field(p, end, c, decimal, &job->missing, to)
                              : skip_field(p, end, is_watched(c), how);
        if (!p) return false;
        if (c == last) break;
        if (p == end || *p++ != how.separator) return false;
    }
    while (p < end && (*p == how.separator || *p == ' ')) p++;
    return p == end;
}

static const char *thousands_option(char mark) {
    switch (mark) {
    case ',': return "--thousands ,";
    case '.': return "--thousands .";
    case ' ': return "--thousands space";
    default: return "--thousands \"'\"";
    }
}

static bool fail_not_a_number(const layout *l, uint64_t line, size_t i, span cell,
                              io_error *error) {
    const reading *job = l->job;
    const char decimal = l->syntax.decimal;
    const char other = decimal == '.' ? ',' : '.';
    double value = 0;
    char mark = cell_thousands_mark(cell, decimal);
    if (cell_parse(cell, other, 0, &value)) {
        if (mark)
            return reading_fail_cell(
                job, line, i, cell, error,
                "could have decimals or thousands; say which with --decimal %c or --thousands %c",
                other, other);
        return reading_fail_cell(
            job, line, i, cell, error,
            "has a decimal %s; write all numbers one way, and name it with --decimal",
            other == ',' ? "comma" : "point");
    }
    if (!mark) mark = cell_thousands_mark(cell, other);
    if (mark)
        return reading_fail_cell(job, line, i, cell, error,
                                 "seems to group its digits; use --ignore for the column, or %s",
                                 thousands_option(mark));
    return reading_fail_cell(job, line, i, cell, error, "%s",
                             reading_why_no_number(job, &job->columns.at[i]));
}

static bool check_left_out(const reading *job, uint64_t line, size_t i, span cell,
                           io_error *error) {
    const column *c = &job->columns.at[i];
    if (!is_watched(c) || cell_classify(cell, &job->missing) != CELL_NUMBER) return true;
    if (c->kind == COLUMN_EMPTY)
        return reading_fail_cell(job, line, i, cell, error,
                                 "is in a column that was left out because it starts empty; name "
                                 "the column in --columns or in --ignore");
    return reading_fail_cell(
        job, line, i, cell, error,
        "is a number in a column that was left out because it is full of '%s'. If that means a "
        "missing value, name it in --na, choose the features with --columns and use --missing; "
        "else name the column in --ignore",
        c->placeholder);
}

static bool read_cell(const layout *l, uint64_t line, size_t i, span cell, double *value,
                      io_error *error) {
    const reading *job = l->job;
    const syntax *how = &l->syntax;
    if (decimal_is_unclear(how, cell))
        return reading_fail_cell(job, line, i, cell, error, UNCLEAR_POINT);
    if (cell_parse(cell, how->decimal, how->thousands, value)) {
        const char *usual = job->columns.at[i].unit;
        if (usual && cell_unit(cell) && cell_unit(cell) != usual)
            return reading_fail_cell(job, line, i, cell, error,
                                     "has another unit than the numbers above, which are in %s",
                                     usual);
        if (is_missing_number(&job->missing, *value)) *value = NAN;
    } else if (is_missing_word(&job->missing, cell) ||
               (job->words_are_missing && cell_classify(cell, &job->missing) == CELL_TEXT)) {
        *value = NAN;
    } else if (cell_is_infinity(cell)) {
        *value = INFINITY;
    } else {
        return fail_not_a_number(l, line, i, cell, error);
    }
    const char *objection = reading_objection(job, &job->columns.at[i], *value);
    return !objection || reading_fail_cell(job, line, i, cell, error, "%s", objection);
}

/* What cell `i` of `line` shows that a provisional guess has missed, with the remedy; or NULL. */
static const char *contradiction(const layout *l, span line, size_t i, span cell) {
    const column *c = &l->job->columns.at[i];
    const syntax *s = &l->syntax;
    double x = 0;
    if (c->role == ROLE_LEFT_OUT && (c->kind == COLUMN_TEXT || c->kind == COLUMN_EMPTY) &&
        cell_classify(cell, &l->job->missing) == CELL_NUMBER)
        return "is a number in a column that was left out; name it in --columns or in --ignore";
    if (!column_is_used(c)) return NULL;
    if (s->doubts_decimal && !cell_parse(cell, '.', 0, &x) && cell_parse(cell, ',', 0, &x))
        return "may have a decimal comma; say so with --decimal , or else use --thousands ,";
    if (s->doubts_comma && i == 1 && cell.length > 1 && cell.text[0] == '0' &&
        cell_parse(span_trim(line), ',', 0, &x))
        return "may be the decimals of column 1; say which with --separator , or --decimal ,";
    return decimal_is_unclear(s, cell) ? UNCLEAR_POINT : NULL;
}

/* A lone feature's missing value is left to --missing, like any other. */
static bool lacks_all_features(const reading *job, const fields *row) {
    double value = 0;
    for (size_t i = 0; i < job->columns.count; i++)
        if (column_is_chosen(&job->columns.at[i]) && !is_missing_word(&job->missing, row->at[i]) &&
            !(cell_parse(row->at[i], job->decimal, 0, &value) &&
              is_missing_number(&job->missing, value)))
            return false;
    return job->columns.feature_count + job->columns.category_count > 1;
}

/* A row may be skipped unless more would be lost: lines that an open quote has taken, or a column
 * that was left out in error. */
static row_status fault(bool is_the_rows_own, io_error *error) {
    error->bad_row = is_the_rows_own;
    return ROW_FAULTY;
}

static row_status read_with_care(const layout *l, record r, fields *row, row_target to,
                                 io_error *error) {
    const columns *all = &l->job->columns;
    const row_status status = row_split(l->job, l->syntax.how, r, row, error);
    if (status == ROW_FAULTY) return fault(!record_has_lines(r.text), error);
    if (fields_filled(row) == 0 &&
        (status == ROW_READ || (row->count > 1 && row->count >= all->count)))
        return ROW_EMPTY;
    if (status == ROW_PASSED) return status;
    for (size_t i = 0; r.line < l->provisional_until && i < all->count; i++) {
        const char *missed = contradiction(l, r.text, i, row->at[i]);
        if (!missed) continue;
        reading_fail_cell(l->job, r.line, i, row->at[i], error,
                          "%s. The layout was guessed from the rows that came first", missed);
        return fault(false, error);
    }
    const bool is_all_missing = lacks_all_features(l->job, row);
    for (size_t i = 0; i < all->count; i++) {
        const column *c = &all->at[i];
        if (is_all_missing && column_is_used(c) &&
            (c->role == ROLE_FEATURE || is_missing_word(&l->job->missing, row->at[i])))
            *place_of(c, to) = c->role == ROLE_FEATURE ? NAN : 0;
        else if (column_is_used(c) ? !read_cell(l, r.line, i, row->at[i], place_of(c, to), error)
                                   : !check_left_out(l->job, r.line, i, row->at[i], error))
            return fault(column_is_used(c), error);
    }
    return is_all_missing ? ROW_ALL_MISSING : ROW_READ;
}

row_status row_parse(const layout *l, record r, fields *scratch, row_target to, io_error *error) {
    const bool is_plain = r.line >= l->provisional_until && read_plain(l, r.text, to);
    return is_plain ? ROW_READ : read_with_care(l, r, scratch, to, error);
}
