/* Delimited text. The first megabyte settles how the file is written. After that, a batch is the
 * records in the window: one thread finds them, and all threads parse them. */
#include "io/delimited/decimal.h"
#include "io/delimited/foreign.h"
#include "io/delimited/haste.h"
#include "io/delimited/layout.h"
#include "io/delimited/row.h"
#include "io/delimited/separator.h"
#include "io/message.h"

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
    uint64_t totals_line; /* of the latest row, if it is called a total; else 0 */
    bool totals_are_data; /* several rows are called so, which makes it a category */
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
    return io_fail(error,
                   "%s: no column holds numbers; line %" PRIu64 " is '%s'. Numbers must stand "
                   "without units; check --separator, --quote and --skip",
                   job->file, shown.line, excerpt(shown.text).text);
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

    r->rows.next = r->text.next;
    r->rows.how = s->how;
    const size_t width = separator_settle(&r->rows, s);
    if (width == 0) return fail_no_numbers(job, r->rows, error);
    s->how = r->rows.how;
    if (!layout_settle(job, s, width, &r->rows, error)) return false;
    r->text.next = r->rows.next;
    r->rules.first_line = r->rows.next.line;
    return decimal_check_comma(job, r->rows, error);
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

static bool is_called_total(const fields *row) {
    static const char *const words[] = {"total", "totals", "total:", "grand total", "sum",
                                        "summe", "gesamt", "totaal", "totale",      NULL};
    for (size_t i = 0; i < row->count; i++)
        if (span_is_any(row->at[i], words)) return true;
    return false;
}

static bool has_several_totals(sample rows) {
    size_t count = 0;
    while (sample_next(&rows)) count += is_called_total(rows.row);
    return count > 1;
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
    r->totals_are_data = has_several_totals(r->rows);
    if (r->is_hasty) r->guess = haste_begin(&r->rules, r->rows);

    r->batch_rows = format_batch_rows(job->columns.feature_count);
    r->records = malloc(r->batch_rows * sizeof *r->records);
    r->statuses = malloc(r->batch_rows * sizeof *r->statuses);
    r->features = malloc(r->batch_rows * job->columns.feature_count * sizeof *r->features);
    r->weights = calloc(r->batch_rows, sizeof *r->weights);
    return (r->records && r->statuses && r->features && r->weights) || io_fail_memory(error);
}

/* Waits for input only while it has no record at all. */
static bool gather_records(delimited_reader *r, size_t *count, io_error *error) {
    cursor *next = &r->text.next;
    for (*count = 0; *count < r->batch_rows;) {
        if (cursor_next(next, r->rules.syntax.how, &r->records[*count]))
            ++*count;
        else if (*count > 0 || next->is_last)
            break;
        else if (!records_refill(&r->text, error))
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
static bool is_sound(delimited_reader *r, size_t i, io_error *error) {
    if (!haste_check(&r->guess, &r->rules, r->records[i], &r->scratch, error)) return false;
    return r->statuses[i] != ROW_FAULTY ||
           row_parse(&r->rules, r->records[i], &r->scratch, target(r, i), error) != ROW_FAULTY ||
           io_blame_row(error);
}

/* Closes the gaps that empty rows and comments left, up to the first fault. */
static bool keep_rows(delimited_reader *r, size_t *kept, io_error *error) {
    const size_t d = r->rules.job->columns.feature_count;
    for (; r->judged < r->parsed; r->judged++) {
        const size_t i = r->judged;
        if (r->statuses[i] == ROW_PASSED) {
            row_note_struck_out(r->job, r->records[i], &r->scratch, r->rules.syntax.how);
            continue;
        }
        if (!is_sound(r, i, error)) {
            if (format_defers_fault(r->job, *kept)) break;
            r->judged++;
            return false;
        }
        if (*kept < i) {
            memcpy(target(r, *kept).features, target(r, i).features, d * sizeof(double));
            r->weights[*kept] = r->weights[i];
            r->records[*kept] = r->records[i];
        }
        ++*kept;
    }
    return true;
}

static bool is_total(delimited_reader *r, record row) {
    return !r->totals_are_data &&
           fields_split(&r->scratch, row.text, r->rules.syntax.how) == SPLIT_OK &&
           is_called_total(&r->scratch);
}

static bool fail_total(const delimited_reader *r, uint64_t line, io_error *error) {
    return io_fail(error,
                   "%s, line %" PRIu64
                   ": the last row is called a total, and would be clustered as "
                   "one more point; remove it or, if it is data, rename it",
                   r->job->file, line);
}

/* A stream cannot give a row back, so one that is called a total waits to see if it is the last. */
static bool hold_back_total(delimited_reader *r, size_t *kept, io_error *error) {
    const record total = r->records[*kept - 1];
    cursor *next = &r->text.next;
    cursor ahead = *next;
    record following;
    if (r->judged < r->parsed || cursor_next(&ahead, r->rules.syntax.how, &following)) return true;
    if (--*kept == 0 && next->is_last) {
        fail_total(r, total.line, error);
        return io_blame_row(error);
    }
    *next = (cursor){span_between(total.text.text, span_end(next->rest)), total.line, false,
                     next->is_last};
    return *kept > 0 || records_refill(&r->text, error);
}

static bool watch_for_total(delimited_reader *r, size_t *kept, io_error *error) {
    const record last = r->records[*kept - 1];
    const bool total = is_total(r, last);
    if (r->job->options.streaming) return !total || hold_back_total(r, kept, error);
    r->totals_line = total ? last.line : 0;
    return true;
}

static bool check_ending(const delimited_reader *r, io_error *error) {
    if (r->job->rows_read == 0)
        return io_fail(error, "%s: there are no rows below the header", r->job->file);
    return r->totals_line == 0 || fail_total(r, r->totals_line, error);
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
        if (!keep_rows(r, &kept, error) || (kept > 0 && !watch_for_total(r, &kept, error)))
            return false;
    }
    r->row_in_scratch = SIZE_MAX;
    *batch = (table_batch){{r->features, kept, all->feature_count, 0, GLC_FLOAT64},
                           all->has_weights ? r->weights : NULL,
                           NULL};
    return kept > 0 || check_ending(r, error);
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
