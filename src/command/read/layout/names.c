#include "command/read/layout/names.h"

#include <stdlib.h>

typedef enum numbering { NOT_NUMBERED, RISING, COUNTING } numbering;

/* How the first column runs in the rows after `s`. */
static numbering first_column_numbering(sample s) {
    numbering result = COUNTING;
    double previous = -1;
    for (bool is_first = true; sample_next(&s); is_first = false) {
        double value = 0;
        if (s.row->count == 0 || !cell_as_integer(s.row->at[0], &value) || value <= previous)
            return NOT_NUMBERED;
        if (value != previous + 1 && !(is_first && value == 1)) result = RISING;
        previous = value;
    }
    return result;
}

/* R puts quotes around its row names, numbers or not, and none around other numbers. */
static bool only_first_is_quoted(sample s) {
    if (!s.how.quote || !sample_next(&s)) return false;
    return s.record.text.text[0] == s.how.quote && span_end(s.record.text)[-1] != s.how.quote;
}

/* Under one name, "3,5" could be row 3 with the value 5, or three and a half. */
static bool has_row_names(const columns *all, sample header) {
    if (all->at[0].kind == COLUMN_TEXT || only_first_is_quoted(header)) return true;
    const bool may_be_decimals = all->count == 2 && header.how.separator == ',';
    return first_column_numbering(header) >= (may_be_decimals ? COUNTING : RISING);
}

static bool fail_width(const reading *job, const sample *header, size_t names, io_error *error) {
    const size_t width = job->columns.count;
    const bool may_be_decimals = header->how.separator == ',' || names == 1;
    return io_fail_at(
        error, job->file, header->record.line,
        "the header has %zu name%s, but the rows have %zu field%s between %s%s", names,
        plural(names), width, plural(width), separator_name(header->how.separator),
        may_be_decimals && names < width
            ? "; if the numbers have decimal commas, --decimal , and another separator or quotes"
            : "");
}

/* pandas leaves its index unnamed, calls it "Unnamed: 0" after a second trip through a file, and
 * "index" after reset_index(). */
static void mark_row_names(columns *all, sample header) {
    static const char *const index_names[] = {"index", "rownames", "row.names", NULL};
    for (size_t i = 0; i + 1 < all->count; i++) {
        const span name = span_of(all->at[i].name ? all->at[i].name : "");
        const bool is_index =
            span_starts(name, "Unnamed: 0") ||
            (i == 0 && (name.length == 0 || (span_is_any(name, index_names) &&
                                             first_column_numbering(header) == COUNTING)));
        if (!is_index) break;
        if (all->at[i].kind != COLUMN_EMPTY) all->at[i].kind = COLUMN_ROW_NAMES;
    }
}

bool names_adopt(reading *job, const syntax *given, size_t width, sample header, io_error *error) {
    columns *all = &job->columns;
    const size_t names = fields_trimmed_count(header.row);
    const bool is_short = header.row->count + 1 == all->count;
    if (names > width || (header.row->count < all->count && !is_short))
        return fail_width(job, &header, names, error);
    if (names > all->count) all->count = names;
    all->has_header = true;
    for (size_t i = is_short; i < all->count; i++)
        if (!columns_name(all, i, header.row->at[i - is_short], job->file, header.record.line,
                          error))
            return false;
    if (is_short && given->header != HEADER_YES && !has_row_names(all, header))
        return fail_width(job, &header, names, error);
    mark_row_names(all, header);
    return true;
}

static bool read_any(span cell, double *value) {
    return cell_parse(cell, '.', 0, value) || cell_parse(cell, ',', 0, value);
}

/* A row whose columns of numbers only rise or only fall, as names tend to. */
typedef struct series {
    size_t length;  /* 0: the row is no such thing */
    bool even;      /* in equal steps */
    bool positions; /* 0, 1, 2, ... */
    bool years;
    double step; /* the first */
} series;

static series series_in(const sample *s, const columns *all) {
    series run = {0, true, true, true, 0};
    double previous = 0;
    for (size_t i = 0; i < all->count && i < s->row->count; i++) {
        double value = 0;
        if (all->at[i].kind != COLUMN_NUMBERS || (i == 0 && sample_cell(s, 0) != CELL_NUMBER))
            continue;
        if (!read_any(s->row->at[i], &value)) return (series){0};
        if (run.length == 1) run.step = value - previous;
        if (run.length > 0 && (value - previous) * run.step <= 0) return (series){0};
        run.even &= run.length == 0 || fabs(value - previous - run.step) <= 1e-9 * fabs(run.step);
        run.positions &= cell_as_integer(s->row->at[i], &value) && value == (double)run.length;
        run.years &= value >= 1900 && value <= 2100 && value == floor(value);
        run.length++;
        previous = value;
    }
    return run.length > 0 ? run : (series){0};
}

/* Whether most numbers in the row of `s` lie outside the range of their columns below, and farther
 * than the first of so many sorted rows would. A series of times may start at 0, which shows
 * nothing. */
static bool lies_outside(sample s, const columns *all) {
    struct range {
        double first, least, most, count;
    } *ranges = calloc(all->count, sizeof *ranges);
    if (!ranges) return true;
    for (size_t i = 0; i < all->count; i++) {
        ranges[i] = (struct range){NAN, INFINITY, -INFINITY, 0};
        if (all->at[i].kind == COLUMN_NUMBERS && !read_any(s.row->at[i], &ranges[i].first))
            ranges[i].first = NAN;
    }
    while (sample_next(&s)) {
        for (size_t i = 0; i < all->count && i < s.row->count; i++) {
            struct range *r = &ranges[i];
            double value = 0;
            if (!isnan(r->first) && read_any(s.row->at[i], &value))
                *r = (struct range){r->first, fmin(r->least, value), fmax(r->most, value),
                                    r->count + 1};
        }
    }
    size_t outside = 0;
    size_t inside = 0;
    for (const struct range *r = ranges; r < ranges + all->count; r++) {
        const double gap = fmax(r->least - r->first, r->first - r->most);
        if (r->count >= 2 && r->first != 0)
            ++*(gap * r->count > 4 * (r->most - r->least) ? &outside : &inside);
    }
    free(ranges);
    return outside > 3 * inside;
}

static bool has_fraction(const sample *s) {
    double value = 0;
    for (size_t i = 0; i < s->row->count; i++)
        if (sample_cell(s, i) == CELL_NUMBER && !cell_as_integer(s->row->at[i], &value))
            return true;
    return false;
}

/* As "1,2,3,label,cluster" is, where an annotated LIBSVM file begins. */
static bool is_indexes_then_names(const sample *s, const columns *all) {
    size_t i = 0;
    double value = 0;
    while (i < all->count && cell_as_integer(s->row->at[i], &value) && value == (double)i + 1) i++;
    if (i == 0 || i + 2 > all->count) return false;
    for (; i < all->count; i++)
        if (all->at[i].kind != COLUMN_NUMBERS || sample_cell(s, i) != CELL_TEXT) return false;
    return span_is(s->row->at[all->count - 1], "cluster");
}

static bool holds_wanted_names(const table_options *o, const fields *row) {
    if (!o->feature_names || !o->feature_numbers) return false;
    for (size_t j = 0; j < o->feature_count; j++) {
        const size_t i = o->feature_numbers[j] - 1U;
        if (i >= row->count || !span_is(row->at[i], o->feature_names[j])) return false;
    }
    return o->feature_count > 0;
}

/* ",0,1,2", for a frame without names. */
static bool is_pandas_default(const sample *s, const columns *all, series run) {
    return s->row->at[0].length == 0 && all->at[0].kind != COLUMN_EMPTY &&
           (run.positions || run.years) &&
           (run.length > 1 || first_column_numbering(*s) == COUNTING);
}

/* ",color,size", for a frame whose only numbers are its index. */
static bool is_above_index(const sample *s) {
    return s->row->at[0].length == 0 && fields_filled(s->row) + 1 == s->row->count &&
           s->row->count > 1 && sample_count_numbers(s) == 0 &&
           first_column_numbering(*s) >= RISING;
}

bool names_weigh_numbers(const reading *job, sample first, bool *is_header, io_error *error) {
    const columns *all = &job->columns;
    sample s = first;
    s.next = first.before;
    if (!sample_next_line(&s) || !row_fits(s.row, all->count, s.how)) return true;
    *is_header = is_indexes_then_names(&s, all) || holds_wanted_names(&job->options, s.row) ||
                 is_above_index(&s);
    if (*is_header) return true;
    s.next = first.before; /* walks share their fields */
    sample_next_line(&s);
    const series run = series_in(&s, all);
    const bool has_words = sample_count_numbers(&s) < fields_filled(s.row);
    const bool is_whole = !has_fraction(&s);
    *is_header = is_pandas_default(&s, all, run);
    const bool outside = !*is_header && run.length >= 2 && lies_outside(s, all);
    if (*is_header || run.length == 0 || !sample_next(&s)) return true;

    const series below = series_in(&s, all);
    const bool fractions_below = is_whole && has_fraction(&s);
    const bool lone_years = run.years && !below.years;
    const bool lone_steps = run.even && run.length >= 3 && !below.even;
    *is_header = lone_years && has_words && run.length >= 3 && /* "Country,1960,1961,1962" */
                 (outside || (run.even && fabs(run.step) <= 10));
    if (*is_header) return true;
    if ((outside && (run.length >= 3 || has_words)) || (lone_years && run.length >= 2) ||
        (lone_steps && run.length >= 5) || (run.positions && run.length >= 3 && fractions_below))
        return io_fail_at(error, job->file, first.record.line,
                          "'%s' could be the columns' names or a row of data; say which with "
                          "--header yes or --header no",
                          excerpt(first.record.text).text);
    if (outside || lone_years || lone_steps ||
        (fractions_below && (run.positions || run.length >= 3)))
        io_note(&job->options,
                "%s: read line %" PRIu64 ", '%s', as data; if it names the columns, use "
                "--header yes",
                job->file, first.record.line, excerpt(first.record.text).text);
    return true;
}
