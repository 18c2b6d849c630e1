/* Delimited text. The first megabyte settles how the file is written. After that, a batch is the
 * records in the window: one thread finds them, and all threads parse them. */
#include "command/read/delimited/advice.h"
#include "command/read/delimited/decimal.h"
#include "command/read/delimited/foreign.h"
#include "command/read/delimited/haste.h"
#include "command/read/delimited/layout.h"
#include "command/read/delimited/row.h"
#include "command/read/delimited/separator.h"
#include "command/read/delimited/total.h"
#include "command/read/message.h"

#include <math.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { BYTES_FOR_A_THREAD = 32768 }; /* less would not repay waking it */

typedef struct delimited_reader {
    reading *job;
    row_rules rules;
    records text;
    sample rows;
    bool is_hasty; /* they are what a slow pipe had given */
    haste guess;
    fields scratch;
    size_t row_in_scratch; /* of the latest batch, or SIZE_MAX */
    size_t batch_rows;
    record *records;
    row_status *statuses;
    size_t parsed, judged; /* counts of those records */
    double *features;
    double *weights;
    totals above;
    uint64_t empty_rows; /* since the latest row; they count only if another follows */
    uint64_t empty_line; /* of the first */
    bool after_gap;
    syntax given; /* by the options */
    cursor top;   /* of the text, until the window moves on; then it has no text */
} delimited_reader;

static bool fail_no_numbers(const reading *job, sample s, io_error *error) {
    if (!s.how.separator) s.how.separator = separator_commonest(s.next.rest);
    record shown = {0}; /* the second row, since the first may be a header */
    while (sample_next(&s)) {
        if (s.status != SPLIT_OK && s.rows_seen <= 2)
            return row_fail_split(job->file, s.record.line, s.status, error);
        if (s.rows_seen <= 2) shown = s.record;
    }
    if (s.rows_seen == 0 && s.next.rest.length > 1)
        return row_fail_split(job->file, s.next.line, SPLIT_BAD_QUOTE, error);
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

static bool delimited_open(reading *job, void **reader, io_error *error) {
    delimited_reader *r = calloc(1, sizeof *r);
    *reader = r;
    if (!r) return io_fail_memory(error);
    r->rules.job = r->job = job;
    syntax *s = &r->rules.syntax;
    if (!syntax_from_options(&job->options, s, error) ||
        !sample_fetch(&r->text, job, s->skip, error))
        return false;
    r->rows = (sample){.how = s->how, .missing = &job->missing, .row = &r->scratch};
    if (job->options.streaming && !haste_await_rows(&r->text, r->rows, s, error)) return false;
    r->is_hasty = job->options.streaming && !records_are_full(&r->text);
    if (!s->how.separator && !foreign_refuse_text(job->file, r->text.next, error)) return false;
    separator_obey_line(&r->text.next, s);
    if (!s->has_skip) pass_geo_details(job, &r->text.next);

    r->given = *s;
    r->top = r->rows.next = r->text.next;
    r->rows.how = s->how;
    const size_t width = separator_settle(&r->rows, s);
    if (width == 0) return fail_no_numbers(job, r->rows, error);
    s->how = r->rows.how;
    if (!layout_settle(job, s, width, &r->rows, error) || !decimal_check_comma(job, r->rows, error))
        return advice_add(job, &r->given, r->top, error);
    r->text.next = r->rows.next;
    return true;
}

/* With decimal commas, "--na -200,0" is likely meant as one number and would be read as two. */
static bool check_missing_marks(const reading *job, char decimal, io_error *error) {
    const char *list = job->options.na;
    if (decimal != ',' || job->missing.words.count != 2 || strchr(list, ' ') ||
        cell_classify(span_of(list), &job->missing) != CELL_NUMBER)
        return true;
    return io_fail_usage(error,
                         "--na: '%s' could be one number or two; write a number with a decimal "
                         "point, and two with a space after the comma",
                         excerpt(span_of(list)).text);
}

static bool delimited_start(void *reader, io_error *error) {
    delimited_reader *r = reader;
    const reading *job = r->rules.job;
    if (!r->rules.syntax.decimal) decimal_guess(job, r->rows, &r->rules.syntax);
    if (!check_missing_marks(job, r->rules.syntax.decimal, error)) return false;
    const char separator = r->rules.syntax.how.separator;
    r->job->decimal = r->rules.syntax.decimal;
    r->job->thousands = r->rules.syntax.thousands;
    if (job->columns.count > 1 || job->decimal == ',') r->job->separator = separator;
    if (!survey_columns(job, r->rows, &r->rules.habits, error) ||
        !totals_open(&r->above, job, r->rows, error))
        return false;
    if (r->is_hasty) r->guess = haste_begin(&r->rules, r->rows);

    r->batch_rows = format_batch_rows(job->columns.feature_count);
    r->records = malloc(r->batch_rows * sizeof *r->records);
    r->statuses = malloc(r->batch_rows * sizeof *r->statuses);
    r->features = malloc(r->batch_rows * job->columns.feature_count * sizeof *r->features);
    r->weights = calloc(r->batch_rows, sizeof *r->weights);
    return (r->records && r->statuses && r->features && r->weights) || io_fail_memory(error);
}

static bool refill(delimited_reader *r, io_error *error) {
    r->top = (cursor){0};
    return records_refill(&r->text, error);
}

/* Waits for input only while it has no record at all. */
static bool gather_records(delimited_reader *r, size_t *count, io_error *error) {
    cursor *next = &r->text.next;
    for (*count = 0; *count < r->batch_rows;) {
        if (cursor_next(next, r->rules.syntax.how, &r->records[*count]))
            ++*count;
        else if (*count > 0 || next->is_last)
            break;
        else if (!refill(r, error))
            return false;
    }
    return true;
}

static row_target target(const delimited_reader *r, size_t row) {
    return (row_target){r->features + row * r->rules.job->columns.feature_count, r->weights + row};
}

#ifdef _OPENMP
static int thread_count(const delimited_reader *r, size_t count) {
    const span all = span_between(r->records[0].text.text, span_end(r->records[count - 1].text));
    const size_t useful = 1 + all.length / BYTES_FOR_A_THREAD;
    const unsigned asked = r->rules.job->options.threads;
    const size_t allowed = asked ? asked : (size_t)omp_get_max_threads();
    return (int)(useful < allowed ? useful : allowed);
}
#endif

static void parse_records(delimited_reader *r, size_t count) {
#pragma omp parallel num_threads(thread_count(r, count))
    {
        fields scratch = {0};
        io_error unheard; /* faults are told later, in the order of the file */
#pragma omp for schedule(guided) nowait
        for (size_t i = 0; i < count; i++)
            r->statuses[i] = row_parse(&r->rules, r->records[i], &scratch, target(r, i), &unheard);
        fields_free(&scratch);
    }
}

/* The threads only marked their faults, so a faulty record is parsed again for the message. */
static bool fail_row(delimited_reader *r, size_t i, io_error *error) {
    row_parse(&r->rules, r->records[i], &r->scratch, target(r, i), error);
    return false;
}

static bool fail_total(const delimited_reader *r, size_t i, io_error *error) {
    io_fail(
        error,
        "%s, line %" PRIu64
        ": the last row is called a total, or holds the sums or means of the others, "
        "and would be clustered as one more point; remove it or, if it is data, move it to the top",
        r->job->file, r->records[i].line);
    return io_blame_row(error);
}

static cursor place_of(const delimited_reader *r, size_t i) {
    const cursor *next = &r->text.next;
    return (cursor){span_between(r->records[i].text.text, span_end(next->rest)), r->records[i].line,
                    false, next->is_last};
}

/* Ends the batch, so that the next begins with record `i`. */
static void put_back(delimited_reader *r, size_t i) {
    r->text.next = place_of(r, i);
    r->judged = r->parsed = 0;
}

typedef enum sequel { GOES_ON, ENDS, NOT_YET_KNOWN } sequel;

/* Whether the table ends within `reach` rows, counting record `i`. Prose may follow them. */
static sequel look_ahead(delimited_reader *r, size_t i, size_t reach) {
    enum { LONGEST_FOOTER = 100 };
    const dialect how = r->rules.syntax.how;
    cursor ahead = place_of(r, i);
    record line;
    io_error unheard;
    bool after_gap = reach == 0;
    for (size_t rows = 0, lines = 0; cursor_next(&ahead, how, &line);) {
        if (row_split(&r->rules, line, &r->scratch, &unheard) == ROW_PASSED)
            after_gap = true;
        else if (row_is_prose(&r->rules, line, &r->scratch, after_gap) ? ++lines > LONGEST_FOOTER
                                                                       : ++rows > reach)
            return GOES_ON;
    }
    return ahead.is_last ? ENDS : NOT_YET_KNOWN;
}

typedef enum verdict { KEEP, REFUSE, WAIT, FOOTER } verdict;

/* A stream cannot give a row back, so a total or a footer waits to see whether it is the end. Only
 * records from `tail` on are near enough to the end of the batch to be a total. */
static verdict judge(delimited_reader *r, size_t i, size_t tail, bool is_first, io_error *error) {
    const record row = r->records[i];
    const bool is_prose = r->statuses[i] != ROW_READ && !is_first &&
                          row_is_prose(&r->rules, row, &r->scratch, r->after_gap);
    size_t reach = 0;
    if (r->statuses[i] == ROW_READ && i >= tail &&
        row_split(&r->rules, row, &r->scratch, error) == ROW_READ)
        reach = totals_reach(&r->above, &r->scratch, target(r, i).features);
    const sequel next = is_prose || reach > 0 ? look_ahead(r, i, reach) : GOES_ON;
    if (next == NOT_YET_KNOWN) return WAIT;
    if (next == ENDS && is_prose) return FOOTER;
    const bool is_sound = haste_check(&r->guess, &r->rules, row, &r->scratch, error) &&
                          (r->statuses[i] != ROW_FAULTY || fail_row(r, i, error)) &&
                          (next == GOES_ON || fail_total(r, i, error));
    return is_sound ? KEEP : REFUSE;
}

/* Gives the empty rows above record `i` their places. False if that takes the rest of the batch. */
static bool keep_empty_rows(delimited_reader *r, size_t i, size_t *kept) {
    const bool fit = r->empty_rows <= i - *kept;
    if (!fit) put_back(r, i);
    for (; r->empty_rows > 0 && *kept < r->batch_rows; r->empty_rows--, ++*kept) {
        for (size_t j = 0; j < r->job->columns.feature_count; j++)
            target(r, *kept).features[j] = NAN;
        r->weights[*kept] = 0;
        r->records[*kept] = (record){span_of(""), r->empty_line++};
    }
    return fit;
}

/* Closes the gaps that blank lines and comments left, up to the first fault. */
static bool keep_rows(delimited_reader *r, size_t *kept, io_error *error) {
    const size_t d = r->rules.job->columns.feature_count;
    size_t tail = r->parsed;
    for (size_t rows = 0; tail > r->judged && rows < TOTALS_MOST_REACH;)
        rows += r->statuses[--tail] == ROW_READ;
    for (; r->judged < r->parsed; r->judged++) {
        const size_t i = r->judged;
        if (r->statuses[i] == ROW_EMPTY && r->empty_rows++ == 0) r->empty_line = r->records[i].line;
        if (r->statuses[i] == ROW_EMPTY || r->statuses[i] == ROW_PASSED) {
            row_note_struck_out(r->job, r->records[i], &r->scratch, r->rules.syntax.how);
            r->after_gap = true;
            continue;
        }
        switch (judge(r, i, tail, r->job->rows_read + *kept == 0, error)) {
        case KEEP: break;
        case WAIT: put_back(r, i); return *kept > 0 || refill(r, error);
        case FOOTER:
            io_note(&r->job->options,
                    "%s: passed over the text below the table, from line %" PRIu64 " on: '%s'",
                    r->job->file, r->records[i].line, excerpt(r->records[i].text).text);
            r->text.next.rest = span_after(r->text.next.rest, r->text.next.rest.length);
            r->judged = r->parsed;
            return true;
        case REFUSE:
            if (format_defers_fault(r->job, *kept)) return true;
            if (r->top.rest.text && r->statuses[i] == ROW_FAULTY)
                advice_add(r->job, &r->given, r->top, error);
            r->top = (cursor){0}; /* a stream may skip many rows */
            r->judged++;
            return false;
        }
        if (r->empty_rows > 0 && !keep_empty_rows(r, i, kept)) return true;
        totals_add(&r->above, target(r, i).features);
        if (*kept < i) {
            memcpy(target(r, *kept).features, target(r, i).features, d * sizeof(double));
            r->weights[*kept] = r->weights[i];
            r->records[*kept] = r->records[i];
        }
        r->after_gap = false;
        ++*kept;
    }
    return true;
}

static bool delimited_read(void *reader, table_batch *batch, io_error *error) {
    delimited_reader *r = reader;
    const columns *all = &r->rules.job->columns;
    size_t kept = 0;
    while (kept == 0) {
        if (r->judged == r->parsed) {
            r->judged = 0;
            if (!gather_records(r, &r->parsed, error)) return false;
            if (r->parsed == 0) break;
            parse_records(r, r->parsed);
        }
        if (!keep_rows(r, &kept, error)) return false;
    }
    r->row_in_scratch = SIZE_MAX;
    *batch = (table_batch){{r->features, kept, all->feature_count, 0, GLC_FLOAT64},
                           all->has_weights ? r->weights : NULL,
                           NULL};
    return kept > 0 || r->job->rows_read > 0 ||
           io_fail(error, "%s: there are no rows below the header", r->job->file);
}

static uint64_t delimited_line(void *reader, size_t row) {
    return ((const delimited_reader *)reader)->records[row].line;
}

static bool delimited_cell(void *reader, size_t row, size_t index, span *text, io_error *error) {
    delimited_reader *r = reader;
    if (row != r->row_in_scratch) {
        const record line = r->records[row];
        const split_status status = fields_split(&r->scratch, line.text, r->rules.syntax.how);
        if (status != SPLIT_OK) return row_fail_split(r->job->file, line.line, status, error);
        row_fits(&r->scratch, r->job->columns.count, r->rules.syntax.how);
        r->row_in_scratch = row;
    }
    *text = index < r->scratch.count ? r->scratch.at[index] : span_of("");
    return true;
}

static void delimited_close(void *reader) {
    delimited_reader *r = reader;
    records_close(&r->text);
    fields_free(&r->scratch);
    totals_close(&r->above);
    free(r->rules.habits);
    free(r->records);
    free(r->statuses);
    free(r->features);
    free(r->weights);
    free(r);
}

const format delimited_format = {.open = delimited_open,
                                 .start = delimited_start,
                                 .read = delimited_read,
                                 .cell = delimited_cell,
                                 .line = delimited_line,
                                 .close = delimited_close};
