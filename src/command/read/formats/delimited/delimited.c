/* Delimited text. The first megabyte settles how the file is written. After that, a batch is the
 * records in the window: one thread finds them, and all threads parse them. */
#include "command/read/formats/delimited/advice.h"
#include "command/read/formats/delimited/parse.h"
#include "command/read/formats/delimited/profile.h"
#include "command/read/formats/formats.h"
#include "command/read/layout/total.h"
#include "library/os/threads.h"

#include <stdlib.h>

enum { BYTES_FOR_A_THREAD = 32768 }; /* less would not repay waking it */

typedef struct delimited_reader {
    reading *job;
    layout layout;
    size_t row_in_scratch; /* of the latest batch, or SIZE_MAX */
    record *lines;         /* the batch's records */
    row_status *statuses;  /* of each */
    size_t parsed, judged; /* counts of those records */
    totals above;
    uint64_t empty_rows; /* since the latest row; they count only if another follows */
    uint64_t empty_line; /* of the first */
    bool after_gap;
    syntax given; /* by the options */
    cursor top;   /* of the text, until the window moves on; then it has no text */
} delimited_reader;

static bool delimited_open(reading *job, io_error *error) {
    delimited_reader *r = job->reader;
    r->job = job;
    if (!layout_open(&r->layout, job, error)) return false;
    r->given = r->layout.syntax;
    r->top = r->layout.text.next;
    return layout_settle(&r->layout, error) ||
           (job->columns.at && advice_add(job, &r->given, r->top, error));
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

static bool delimited_start(reading *job, io_error *error) {
    delimited_reader *r = job->reader;
    const sample rows = r->layout.rows;
    syntax *s = &r->layout.syntax;
    if (!s->decimal) decimal_guess(job, rows, s);
    job->decimal = s->decimal;
    job->thousands = s->thousands;
    if (job->columns.count > 1 || job->decimal == ',') job->separator = s->how.separator;

    if (!check_missing_marks(job, s->decimal, error) || !profile_columns(job, rows, error) ||
        !totals_open(&r->above, job, rows, error) ||
        !batch_open(job, GLC_FLOAT64, job->columns.feature_count, error))
        return false;
    r->lines = job->batch.records;
    r->statuses = malloc(job->batch.capacity * sizeof *r->statuses);
    return r->statuses || io_fail_memory(error);
}

static bool refill(delimited_reader *r, io_error *error) {
    r->top = (cursor){0};
    return records_refill(&r->layout.text, error);
}

/* A feed's first rows may have held only whole numbers, which read alike with either mark. */
static void guess_decimal_again(delimited_reader *r) {
    layout *l = &r->layout;
    const columns *all = &r->job->columns;
    if (!l->syntax.doubts_decimal || r->lines[0].line >= l->provisional_until || all->count < 2 ||
        decimal_has_points(all))
        return;
    sample rows = l->rows;
    rows.next = records_place_of(&l->text, r->lines[0]);
    decimal_guess(r->job, rows, &l->syntax);
    r->job->decimal = l->syntax.decimal;
}

/* Whether the line's only quote is in a column of numbers, which cannot go on in the next line. */
static bool has_stray_quote(delimited_reader *r, span line) {
    dialect how = r->layout.syntax.how;
    const char *quote = how.quote ? memchr(line.text, how.quote, line.length) : NULL;
    if (!quote || span_has(span_between(quote + 1, span_end(line)), how.quote)) return false;
    how.quote = 0;
    fields *start = &r->layout.row;
    return fields_split(start, span_between(line.text, quote + 1), how) == SPLIT_OK &&
           start->count - 1 < r->job->columns.count &&
           column_is_used(&r->job->columns.at[start->count - 1]);
}

/* A stray quote is one bad row of a feed, and must not hold back all that follow it. */
static bool next_record(delimited_reader *r, record *out) {
    cursor *next = &r->layout.text.next;
    cursor after_line = *next;
    if (!r->job->options.answers_rows || !cursor_next(&after_line, (dialect){0}, out) ||
        !has_stray_quote(r, out->text))
        return cursor_next(next, r->layout.syntax.how, out);
    *next = after_line;
    return true;
}

/* Waits for input only while it has no record at all. */
static bool gather_records(delimited_reader *r, size_t *count, io_error *error) {
    cursor *next = &r->layout.text.next;
    for (*count = 0; *count < r->job->batch.capacity;) {
        if (next_record(r, &r->lines[*count]))
            ++*count;
        else if (*count > 0 || next->is_last)
            break;
        else if (!refill(r, error))
            return false;
    }
    return true;
}

static row_target target(const delimited_reader *r, size_t row) {
    const row_batch *b = &r->job->batch;
    return (row_target){(double *)b->features + row * r->job->columns.feature_count,
                        b->weights + row};
}

static unsigned thread_count(const delimited_reader *r, size_t count) {
    const span all = span_between(r->lines[0].text.text, span_end(r->lines[count - 1].text));
    const size_t useful = 1 + all.length / BYTES_FOR_A_THREAD;
    const size_t allowed = glc_max_threads(r->job->options.threads);
    return (unsigned)(useful < allowed ? useful : allowed);
}

static void parse_range(void *user, size_t first, size_t end) {
    delimited_reader *r = user;
    fields scratch = {0};
    io_error unheard; /* faults are told later, in the order of the file */
    for (size_t i = first; i < end; i++)
        r->statuses[i] = row_parse(&r->layout, r->lines[i], &scratch, target(r, i), &unheard);
    fields_free(&scratch);
}

static void parse_records(delimited_reader *r, size_t count) {
    glc_parallel_for(thread_count(r, count), count, GLC_ANY_CHUNK, parse_range, r);
}

/* Ends the batch, so that the next begins with record `i`. */
static void put_back(delimited_reader *r, size_t i) {
    r->layout.text.next = records_place_of(&r->layout.text, r->lines[i]);
    r->judged = r->parsed = 0;
}

/* Whether the writer has stopped, perhaps for the answer to its latest row. */
static bool awaits_answer(const delimited_reader *r) {
    return r->job->options.answers_rows && source_falls_silent(r->job->input);
}

typedef enum table_end { GOES_ON, ENDS, NOT_YET_KNOWN } table_end;

/* Whether the table ends within `most_rows` rows, counting record `i`. Prose may follow them. */
static table_end look_ahead(delimited_reader *r, size_t i, size_t most_rows) {
    enum { LONGEST_FOOTER = 100 };
    const dialect how = r->layout.syntax.how;
    cursor ahead = records_place_of(&r->layout.text, r->lines[i]);
    record line;
    io_error unheard;
    bool after_gap = most_rows == 0;
    for (size_t rows = 0, lines = 0; cursor_next(&ahead, how, &line);) {
        if (row_split(r->job, how, line, &r->layout.row, &unheard) == ROW_PASSED)
            after_gap = true;
        else if (row_is_prose(r->job, how, line, &r->layout.row, after_gap)
                     ? ++lines > LONGEST_FOOTER
                     : ++rows > most_rows)
            return GOES_ON;
    }
    if (ahead.is_last) return ENDS;
    return awaits_answer(r) ? GOES_ON : NOT_YET_KNOWN;
}

typedef enum verdict { KEEP, REFUSE, WAIT, FOOTER } verdict;

/* A stream cannot give a row back, so a total or a footer waits to see whether it is the end. Only
 * records from `tail` on are near enough to the end of the batch to be a total. */
static verdict judge(delimited_reader *r, size_t i, size_t tail, bool is_first, io_error *error) {
    const record row = r->lines[i];
    const bool is_prose =
        r->statuses[i] != ROW_READ && !is_first &&
        row_is_prose(r->job, r->layout.syntax.how, row, &r->layout.row, r->after_gap);
    size_t most_rows = 0;
    if (r->statuses[i] == ROW_READ && i >= tail &&
        row_split(r->job, r->layout.syntax.how, row, &r->layout.row, error) == ROW_READ)
        most_rows = totals_rows_from_end(&r->above, &r->layout.row, target(r, i).features);
    const table_end next = is_prose || most_rows > 0 ? look_ahead(r, i, most_rows) : GOES_ON;
    if (next == NOT_YET_KNOWN) return WAIT;
    if (next == ENDS && is_prose) return FOOTER;
    if (r->statuses[i] == ROW_FAULTY) { /* the threads only marked it, without a message */
        row_parse(&r->layout, row, &r->layout.row, target(r, i), error);
        return REFUSE;
    }
    if (next == GOES_ON) return KEEP;
    io_fail_at(
        error, r->job->file, row.line,
        "the last row is called a total, or holds the sums or means of the others, and would be "
        "clustered as one more point; remove it or, if it is data, move it to the top");
    error->bad_row = true;
    return REFUSE;
}

static void place_empty_rows(delimited_reader *r) {
    size_t *kept = &r->job->batch.rows;
    for (; r->empty_rows > 0 && *kept < r->job->batch.capacity; r->empty_rows--, ++*kept) {
        for (size_t j = 0; j < r->job->columns.feature_count; j++)
            target(r, *kept).features[j] = NAN;
        r->job->batch.weights[*kept] = 0;
        r->lines[*kept] = (record){span_of(""), r->empty_line++};
    }
}

/* Gives the empty rows above record `i` their places. False if that takes the rest of the batch. */
static bool keep_empty_rows(delimited_reader *r, size_t i) {
    const bool fit = r->empty_rows <= i - r->job->batch.rows;
    if (!fit) put_back(r, i);
    place_empty_rows(r);
    return fit;
}

/* True if there are rows to deliver before the fault of record `i` is told. */
static bool refuse_row(delimited_reader *r, size_t i, io_error *error) {
    if (r->job->options.answers_rows && r->empty_rows > 0) keep_empty_rows(r, i);
    if (reading_defers_fault(r->job)) return true;
    if (r->top.rest.text && r->statuses[i] == ROW_FAULTY)
        advice_add(r->job, &r->given, r->top, error);
    r->top = (cursor){0}; /* a stream may skip many rows */
    r->judged++;
    return false;
}

/* Closes the gaps that blank lines and comments left, up to the first fault. */
static bool keep_rows(delimited_reader *r, io_error *error) {
    size_t *kept = &r->job->batch.rows;
    const size_t d = r->job->columns.feature_count;
    size_t tail = r->parsed;
    for (size_t rows = 0; tail > r->judged && rows < TOTALS_MOST_ROWS;)
        rows += r->statuses[--tail] == ROW_READ;
    for (; r->judged < r->parsed; r->judged++) {
        const size_t i = r->judged;
        if (r->statuses[i] == ROW_EMPTY && r->empty_rows++ == 0) r->empty_line = r->lines[i].line;
        if (r->statuses[i] == ROW_EMPTY || r->statuses[i] == ROW_PASSED) {
            row_note_commented_out(r->job, r->lines[i], &r->layout.row, r->layout.syntax.how);
            r->after_gap = true;
            continue;
        }
        switch (judge(r, i, tail, r->job->rows_read + *kept == 0, error)) {
        case KEEP: break;
        case WAIT: put_back(r, i); return *kept > 0 || refill(r, error);
        case FOOTER:
            io_note(&r->job->options,
                    "%s: passed over the text below the table, from line %" PRIu64 " on: '%s'",
                    r->job->file, r->lines[i].line, excerpt(r->lines[i].text).text);
            r->layout.text.next.rest =
                span_after(r->layout.text.next.rest, r->layout.text.next.rest.length);
            r->judged = r->parsed;
            return true;
        case REFUSE: return refuse_row(r, i, error);
        }
        if (r->empty_rows > 0 && !keep_empty_rows(r, i)) return true;
        totals_add(&r->above, target(r, i).features);
        if (*kept < i) {
            memcpy(target(r, *kept).features, target(r, i).features, d * sizeof(double));
            r->job->batch.weights[*kept] = r->job->batch.weights[i];
            r->lines[*kept] = r->lines[i];
        }
        r->after_gap = false;
        ++*kept;
    }
    return true;
}

static bool is_used_up(const delimited_reader *r) {
    cursor ahead = r->layout.text.next;
    return !cursor_next(&ahead, r->layout.syntax.how, &(record){0});
}

static bool delimited_read(reading *job, io_error *error) {
    delimited_reader *r = job->reader;
    r->row_in_scratch = SIZE_MAX;
    while (job->batch.rows == 0) {
        if (r->judged == r->parsed) {
            if (r->empty_rows > 0 && is_used_up(r) && awaits_answer(r)) {
                place_empty_rows(r);
                break;
            }
            r->judged = 0;
            if (!gather_records(r, &r->parsed, error)) return false;
            if (r->parsed == 0)
                return job->rows_read > 0 ||
                       io_fail(error, "%s: there are no rows below the header", job->file);
            guess_decimal_again(r);
            parse_records(r, r->parsed);
        }
        if (!keep_rows(r, error)) return false;
    }
    return true;
}

static bool delimited_cell(reading *job, size_t row, size_t index, span *text, io_error *error) {
    delimited_reader *r = job->reader;
    if (row != r->row_in_scratch) {
        const record line = r->lines[row];
        const split_status status = fields_split(&r->layout.row, line.text, r->layout.syntax.how);
        if (status != SPLIT_OK)
            return record_fail_split(r->job->file, line.line, status, true, error);
        row_fits(&r->layout.row, r->job->columns.count, r->layout.syntax.how);
        r->row_in_scratch = row;
    }
    *text = index < r->layout.row.count ? r->layout.row.at[index] : span_of("");
    return true;
}

static void delimited_close(reading *job) {
    delimited_reader *r = job->reader;
    layout_close(&r->layout);
    totals_close(&r->above);
    free(r->statuses);
}

const format delimited_format = {.reader_size = sizeof(delimited_reader),
                                 .open = delimited_open,
                                 .start = delimited_start,
                                 .read = delimited_read,
                                 .cell = delimited_cell,
                                 .close = delimited_close};
