#include "command/read/layout/layout.h"

#include "command/base/unicode.h"
#include "command/read/layout/header.h"
#include "command/read/layout/other_formats.h"

#include <limits.h>

/* Passes over Excel's "sep=;" on the first line, and takes its separator unless `s` has one. */
static void obey_separator_line(cursor *next, syntax *s) {
    cursor after = *next;
    record line;
    if (!cursor_next(&after, (dialect){0}, &line) || line.text.length != strlen("sep=;") ||
        !span_starts(line.text, "sep=") || !strchr(",;|\t", span_end(line.text)[-1]))
        return;
    if (!s->how.separator) s->how.separator = span_end(line.text)[-1];
    *next = after;
}

/* GEO's files say where their table begins. The details above it may look just like rows. */
static void pass_geo_details(const reading *job, cursor *top) {
    static const char *const marks[] = {"!series_matrix_table_begin", "!dataset_table_begin",
                                        "!sample_table_begin", NULL};
    if (!span_starts(top->rest, "!") && !span_starts(top->rest, "^")) return;
    cursor ahead = *top;
    for (record line; cursor_next(&ahead, (dialect){0}, &line);) {
        if (!span_is_any(span_trim(line.text), marks)) continue;
        io_note(&job->options, "%s: passed over the details down to line %" PRIu64 ", '%s'",
                job->file, line.line, excerpt(line.text).text);
        *top = ahead;
        return;
    }
}

static bool has_name(const fields *row, const char *name) {
    for (size_t i = 0; i < row->count; i++)
        if (unicode_same_letters(row->at[i], span_of(name))) return true;
    return false;
}

/* The shape of a line that holds a model's names, on which `*rows` is left; else no width. */
static table_shape find_fitted_header(const layout *l, sample *rows) {
    const table_options *o = &l->job->options;
    if (!o->answers_rows || !o->feature_names || l->syntax.header == HEADER_NO)
        return (table_shape){0};
    const char given[] = {l->syntax.how.separator, '\0'};
    for (const char *separator = *given ? given : ";,\t| "; *separator; separator++) {
        sample s = *rows;
        s.how.separator = *separator;
        while (sample_next(&s)) {
            if (s.row->count < o->feature_count || !has_name(s.row, o->feature_names[0]) ||
                !has_name(s.row, o->feature_names[o->feature_count - 1]))
                continue;
            *rows = s;
            return (table_shape){.how = s.how, .width = s.row->count};
        }
    }
    return (table_shape){0};
}

/* Whether the only row with numbers is surely data, and no title such as "Report 2024". */
static bool is_lone_row(sample rows, size_t width, const syntax *given) {
    if (sample_count_rows(rows, width, false) > 1) return true; /* it has a header */
    while (sample_next(&rows))
        if (row_fits(rows.row, width, rows.how))
            return given->header != HEADER_YES &&
                   (rows.how.separator != ' ' || 2 * sample_count_numbers(&rows) > width);
    return false;
}

/* It takes a second row to tell whether the first is a header, but a writer that waits for an
 * answer will not send one. */
static bool has_enough_rows(const layout *l) {
    sample rows = l->rows;
    syntax given = l->syntax;
    rows.next = l->text.next;
    obey_separator_line(&rows.next, &given);
    sample below = rows;
    if (find_fitted_header(l, &below).width > 0) return sample_next(&below);
    const size_t width = separator_settle(&rows, &given, l->job->content).width;
    const size_t count =
        width > 0 ? sample_count_rows(rows, width, l->job->content == CONTENT_NUMBERS) : 0;
    if (count != 1) return count > 1;
    return given.header == HEADER_NO ||
           (l->job->options.answers_rows && l->job->content == CONTENT_NUMBERS &&
            is_lone_row(rows, width, &given));
}

/* Fills the window, or settles for what a slow pipe has given. */
static bool fetch_sample(layout *l, io_error *error) {
    enum { FEWEST_LINES = 8 }; /* however long they are */
    record skipped = {.text = span_of("")};
    for (uint64_t i = 0; i < l->syntax.skip && skipped.text.text; i++)
        if (!records_next(&l->text, (dialect){0}, &skipped, error)) return false;
    if (!records_look_ahead(&l->text, FEWEST_LINES, error)) return false;
    while (!records_are_full(&l->text) && !(source_is_late(l->job->input) && has_enough_rows(l)))
        if (!records_refill(&l->text, error)) return false;
    l->is_early = !records_are_full(&l->text);
    return true;
}

bool layout_open(layout *l, reading *job, io_error *error) {
    syntax *s = &l->syntax;
    l->job = job;
    if (!syntax_from_options(&job->options, s, error)) return false;
    l->rows = (sample){.how = s->how,
                       .missing = &job->missing,
                       .row = &l->row,
                       .has_no_comments = job->content == CONTENT_TEXT};
    span start;
    if (!source_peek(job->input, 1, &start, error) ||
        !refuse_binary_formats(job->file, start, error) ||
        !records_open(&l->text, job->input, error) || !fetch_sample(l, error))
        return false;
    if (job->content != CONTENT_TEXT && !s->how.separator &&
        !refuse_text_formats(job->file, l->text.next, error))
        return false;
    obey_separator_line(&l->text.next, s);
    if (job->content == CONTENT_NUMBERS && !s->has_skip) pass_geo_details(job, &l->text.next);
    l->rows.next = l->text.next;
    l->rows.how = s->how;
    return true;
}

static char commonest_separator(span text) {
    size_t counts[UCHAR_MAX + 1] = {0};
    for (size_t i = 0; i < text.length; i++) counts[(unsigned char)text.text[i]]++;
    unsigned char best = ',';
    for (const unsigned char *c = (const unsigned char *)";\t| "; *c; c++)
        if (counts[*c] > counts[best]) best = *c;
    return (char)best;
}

static bool fail_no_numbers(const reading *job, sample s, io_error *error) {
    if (!s.how.separator) s.how.separator = commonest_separator(s.next.rest);
    record shown = {0}; /* the second row, since the first may be a header */
    while (sample_next(&s)) {
        if (s.status != SPLIT_OK && s.rows_seen <= 2)
            return record_fail_split(job->file, s.record.line, s.status, true, error);
        if (s.rows_seen <= 2) shown = s.record;
    }
    if (s.rows_seen == 0 && s.next.rest.length > 1)
        return record_fail_split(job->file, s.next.line, SPLIT_BAD_QUOTE, true, error);
    if (s.rows_seen == 0)
        return io_fail(error, "%s: the file is empty%s", job->file,
                       job->options.skip ? " after the lines that --skip passes over"
                                         : " but for blank lines or comments");
    if (s.rows_seen == 1)
        return io_fail(error, "%s: there are no rows of numbers, only line %" PRIu64 ": '%s'",
                       job->file, shown.line, excerpt(shown.text).text);
    return io_fail(
        error,
        "%s: no column holds numbers; line %" PRIu64 " is '%s'. Numbers must stand "
        "without units other than %% and currency signs; check --separator, --quote and --skip",
        job->file, shown.line, excerpt(shown.text).text);
}

bool layout_settle(layout *l, io_error *error) {
    reading *job = l->job;

    table_shape shape = separator_settle(&l->rows, &l->syntax, job->content);
    sample header = l->rows;
    const table_shape fitted = l->is_early ? find_fitted_header(l, &header) : (table_shape){0};
    if (fitted.width > 0 && (shape.width == 0 || shape.how.separator != fitted.how.separator ||
                             shape.width < fitted.width)) { /* the few rows so far are faulty */
        shape = fitted;
        l->rows.how = fitted.how;
        l->rows.next = header.before;
        l->syntax.has_skip = true;
        job->content = CONTENT_MIXED;
    }
    if (shape.width == 0) return fail_no_numbers(job, l->rows, error);
    l->syntax.how = shape.how;
    if (!header_settle(job, &l->syntax, shape, &l->rows, error)) return false;
    if (l->is_early && job->options.answers_rows && !job->columns.has_header)
        job->columns.count = shape.width; /* a last column that is empty so far may fill */
    l->text.next = l->rows.next;
    if (l->is_early && sample_count_rows(l->rows, job->columns.count, false) < SAMPLE_ROWS)
        l->provisional_until = l->rows.next.line + SAMPLE_ROWS;
    /* "1,5" is two numbers if a model asks for two. */
    return job->content != CONTENT_NUMBERS || job->options.feature_count > 1 ||
           decimal_check_comma(job, l->rows, &l->syntax, error);
}

void layout_close(layout *l) {
    records_close(&l->text);
    fields_free(&l->row);
}
