#include "command/commands/stream/intake.h"

#include "command/arguments/flag_names.h"
#include "command/base/console.h"
#include "command/base/interrupt.h"
#include "command/base/numbers.h"
#include "command/commands/stream/checkpoint.h"
#include "command/commands/stream/labeler.h"
#include "command/commands/stream/report.h"
#include "command/commands/stream/row_sample.h"
#include "command/dataset/advice.h"
#include "command/runtime/library.h"

#include <inttypes.h>
#include <math.h>

enum { SLICE_ROWS = 512 }; /* between looks at the clock */

/* Rows that have left a pipe would be lost, so an interrupt waits this many seconds for them. */
static const double grace = 0.25;

/* A slow input's columns are judged after this many seconds, once it has this many rows. */
static const double advice_wait = 1;
enum { ADVICE_ROWS = 20 };

typedef struct intake {
    stream_run *run;
    const chunk *chunk;
    size_t next;         /* its first row that is yet to be taken */
    size_t bad_seen;     /* of the reader's bad rows in it */
    uint64_t to_relabel; /* rows of an earlier run that are yet to come, for their labels alone */
    double start;
    double deadline; /* after an interrupt; else 0 */
    advice seen;
    bool has_advised;
    uint64_t far_rows; /* skipped for a value that the frame cannot hold */
} intake;

/* Moves past rows that the stream has taken or, unless they are `usable`, skipped. */
static bool advance(intake *in, size_t rows, bool usable, io_error *error) {
    if (rows == 0) return true;
    in->next += rows;
    in->run->taken.rows += rows;
    in->run->taken.fingerprint = in->chunk->tags[in->next - 1].fingerprint;
    return (!usable || row_sample_take(in->run, in->chunk, in->next - rows, rows, error)) &&
           labeler_hold(in->run, in->chunk, in->next - rows, rows, usable, error);
}

/* Only the first few faults are told, and only theirs need be true. */
static bool meet_bad_row(intake *in, const io_error *fault, io_error *error) {
    stream_run *r = in->run;
    if (r->settings->bad_rows == BAD_ROWS_STOP) {
        *error = *fault;
        return io_blame_row(error);
    }
    bad_row_warn(r->bad_rows_met++, fault);
    glc_stream_skip(r->stream, 1);
    return advance(in, 1, false, error);
}

/* The library's message begins with the row's place in the stream, and people need that in the
 * file. */
static io_error locate_refusal(const intake *in) {
    const stream_run *r = in->run;
    return bad_row_locate(r->ctx, r->input.path, in->chunk->tags[in->next].line, r->taken.rows + 1);
}

static io_error locate(const intake *in) {
    const uint64_t line = in->chunk->tags[in->next].line;
    io_error place;
    io_fail(&place, "%s, %s %" PRIu64, input_name(in->run->input.path), line ? "line" : "row",
            line ? line : in->run->taken.rows + 1);
    return place;
}

/* Of the rows that a stream refuses with GLC_ERR_UNSUPPORTED, and stays sound. */
static bool fail_off_scale(const stream_run *r, const char *place, io_error *error) {
    return io_fail(error,
                   "%s: %s. Stream all the rows afresh from one file, which is read twice, or %s "
                   "them beforehand; --method window follows such changes",
                   place, library_message(r->ctx), r->input.scaled ? "scale" : "fill");
}

static bool is_off_scale(const stream_run *r, glc_status status) {
    return status == GLC_ERR_UNSUPPORTED && glc_stream_save(r->stream, NULL, 0) > 0;
}

/* Ends before a bad row, at the next line of --every, and with a batch of labels. */
static size_t slice_length(const intake *in) {
    const uint64_t every = in->run->settings->every;
    const uint64_t until_line = every ? every - in->run->info->rows % every : SLICE_ROWS;
    const chunk *p = in->chunk;
    const size_t room = labeler_room(in->run);
    size_t n = 0;
    while (n < SLICE_ROWS && n < until_line && n < room && in->next + n < p->rows.n &&
           !p->tags[in->next + n].is_bad)
        n++;
    return n;
}

static void advise(intake *in) {
    if (!in->has_advised) advice_give_on_start(&in->seen, &in->run->input);
    in->has_advised = true;
}

static void advise_if_due(intake *in) {
    if (advice_has_seen_enough(&in->seen) ||
        (in->seen.rows >= ADVICE_ROWS && console_clock() >= in->start + advice_wait))
        advise(in);
}

/* With weight 0, since --missing error would refuse a row without values. */
static bool drop_row(intake *in, io_error *error) {
    const stream_run *r = in->run;
    const glc_matrix row = matrix_part(&in->chunk->rows, in->next, 1);
    const glc_status status = glc_stream_feed(r->stream, &row, &(double){0});
    return (status == GLC_ERR_CANCELED || library_check(r->ctx, status, r->input.path, error)) &&
           advance(in, 1, false, error);
}

/* For a row that the stream has refused. */
static bool is_far(const chunk *p, size_t i) {
    bool far = !p->weights || p->weights[i] > 0;
    for (size_t j = 0; j < p->rows.d && far; j++) far = !isinf(matrix_value(&p->rows, i, j));
    return far;
}

/* A few far rows are outliers. When they keep coming, the first rows were the odd ones. */
static bool meet_refused_row(intake *in, const io_error *fault, io_error *error) {
    enum { MOST_FAR_ROWS = 100 };
    in->far_rows += is_far(in->chunk, in->next);
    if (in->far_rows <= MOST_FAR_ROWS || 100 * in->far_rows <= in->run->taken.rows)
        return meet_bad_row(in, fault, error);
    return io_fail(
        error, "%s. More than one row in a hundred lies that far out, which is too many to skip",
        fault->message);
}

static bool take_slice(intake *in, io_error *error) {
    stream_run *r = in->run;
    const chunk *p = in->chunk;
    const size_t n = slice_length(in);
    if (n == 0) {
        const size_t index = in->bad_seen++;
        return meet_bad_row(in, &p->faults[index < NAMED_BAD_ROWS ? index : 0], error);
    }
    const glc_matrix rows = matrix_part(&p->rows, in->next, n);
    const uint64_t before = r->info->rows;
    const double start = console_clock();
    const glc_status status =
        glc_stream_feed(r->stream, &rows, p->weights ? p->weights + in->next : NULL);
    r->fit_seconds += console_clock() - start;
    const glc_matrix fed = matrix_part(&p->rows, in->next, (size_t)(r->info->rows - before));
    if (!advance(in, fed.n, true, error)) return false;
    if (!in->has_advised && !advice_observe(&in->seen, &fed, error)) return false;
    if (status == GLC_ERR_CANCELED) return true;
    if (is_off_scale(r, status)) return fail_off_scale(r, locate(in).message, error);
    if (status != GLC_ERR_DATA) return library_check(r->ctx, status, r->input.path, error);
    if (dataset_row_is_empty(&p->rows, in->next)) return drop_row(in, error);
    const io_error fault = locate_refusal(in);
    return meet_refused_row(in, &fault, error);
}

static bool relabel(intake *in, io_error *error) {
    const size_t room = labeler_room(in->run);
    size_t n = in->chunk->rows.n - in->next;
    if (n > room) n = room;
    if (n > in->to_relabel) n = (size_t)in->to_relabel;
    in->to_relabel -= n;
    in->next += n;
    return labeler_hold(in->run, in->chunk, in->next - n, n, true, error);
}

static bool take_next(intake *in, io_error *error) {
    stream_run *r = in->run;
    const uint64_t every = r->settings->every;
    if (in->to_relabel > 0) return relabel(in, error);
    return take_slice(in, error) && (!every || r->info->rows % every != 0 || report_line(r, error));
}

static bool is_out_of_time(intake *in) {
    if (!interrupt_is_pending()) return false;
    if (!in->run->was_interrupted)
        in->deadline = console_clock() + (input_can_reopen(in->run->input.path) ? 0 : grace);
    in->run->was_interrupted = true;
    return console_clock() >= in->deadline;
}

static bool take_chunk(intake *in, io_error *error) {
    stream_run *r = in->run;
    in->next = in->bad_seen = 0;
    do {
        advise_if_due(in);
        if (!checkpoint_save_if_due(r, error)) return false;
        console_progress("streaming", -1, counted(r->info->rows, "row").text);
        if (in->next == in->chunk->rows.n) break;
        if (!take_next(in, error) || (labeler_room(r) == 0 && !labeler_flush(r, error)))
            return false;
    } while (!is_out_of_time(in));
    return true;
}

static bool take_all(intake *in, row_queue *rows, io_error *error) {
    stream_run *r = in->run;
    do {
        const double start = console_clock();
        in->chunk = row_queue_take(rows);
        const double waited = console_clock() - start;
        r->read_seconds += waited;
        if (!take_chunk(in, error) || !labeler_keep_up(r, waited, error)) return false;
    } while (!is_out_of_time(in) && !in->chunk->is_last);
    if (r->was_interrupted || !in->chunk->has_failed) return true;
    *error = in->chunk->failure;
    return false;
}

/* A file is surveyed first, for its scale or its means. */
static bool reads_twice(const stream_run *r) {
    return (r->input.scaled || r->input.categories || r->settings->missing == GLC_MISSING_MEAN) &&
           input_can_reopen(r->input.path);
}

/* A bad row that will stop the run stops it here, before a scale is fixed without that row. */
static bool survey_chunk(stream_run *r, const chunk *p, io_error *error) {
    if (p->bad_count > 0 && r->settings->bad_rows == BAD_ROWS_STOP) {
        *error = p->faults[0];
        return io_blame_row(error);
    }
    for (size_t first = 0, end = 0; first < p->rows.n; first = ++end) {
        while (end < p->rows.n && !p->tags[end].is_bad) end++;
        if (end == first) continue;
        const glc_matrix rows = matrix_part(&p->rows, first, end - first);
        const glc_status status =
            glc_stream_survey(r->stream, &rows, p->weights ? p->weights + first : NULL);
        if (!library_check(r->ctx, status, r->input.path, error)) return false;
    }
    if (p->has_failed) *error = p->failure;
    return !p->has_failed;
}

static row_request request_rows(const stream_run *r) {
    return (row_request){r->input.source, input_name(r->input.path), r->taken, false, false};
}

static bool survey_file(stream_run *r, io_error *error) {
    const double start = console_clock();
    row_queue *rows = NULL;
    bool ok = row_queue_start(request_rows(r), &rows, error);
    size_t count = 0;
    for (bool ended = false; ok && !ended;) {
        const chunk *p = row_queue_take(rows);
        ok = interrupt_is_pending()
                 ? io_fail(error, "interrupted in the first pass, which finds the columns' scale")
                 : survey_chunk(r, p, error);
        ended = p->is_last;
        console_progress("measuring the columns", -1, counted(count += p->rows.n, "row").text);
    }
    row_queue_stop(rows);
    r->read_seconds += console_clock() - start;
    return ok && table_rewind(r->input.source, error);
}

/* New rows from a pipe get an empty survey, since the last one does not vouch for them. */
static bool survey(stream_run *r, io_error *error) {
    const bool twice = reads_twice(r);
    if (!twice && !r->settings->continues) return true;
    if (twice && !survey_file(r, error)) return false;
    const glc_status status = glc_stream_end_survey(r->stream);
    if (is_off_scale(r, status)) return fail_off_scale(r, input_name(r->input.path), error);
    return library_check(r->ctx, status, r->input.path, error);
}

static void advise_on_bad_row(const stream_run *r, bool can_resume, io_error *error) {
    const io_error cause = *error;
    if (can_resume)
        io_fail(error,
                "%s. %s holds the %s before it: mend the row or add --bad-rows skip, and --resume; "
                "other changes of options need a fresh start",
                cause.message, r->settings->checkpoint, counted(r->saved_rows, "row").text);
    else if (!r->settings->table.transpose)
        io_fail(error, "%s. " SKIP_ADVICE, cause.message);
}

bool intake_run(stream_run *r, io_error *error) {
    if (!survey(r, error)) {
        if (error->bad_row) advise_on_bad_row(r, false, error);
        return false;
    }
    if (!labeler_begin(r, error) || !checkpoint_begin_input(r, error) ||
        !row_sample_begin(r, error))
        return false;
    row_request request = request_rows(r);
    request.wants_taken = r->labeler != NULL;
    request.wants_cells = r->wants_cells;
    row_queue *rows = NULL;
    intake in = {.run = r,
                 .to_relabel = request.wants_taken ? r->taken.rows : 0,
                 .start = console_clock(),
                 .seen = {.keeps_moments = true}};
    const bool taken = row_queue_start(request, &rows, error) && take_all(&in, rows, error);
    row_queue_stop(rows);
    if (taken) advise(&in);
    advice_free(&in.seen);
    if (taken) return checkpoint_save(r, error);
    io_error unsaved;
    if (error->bad_row && !labeler_flush(r, &unsaved)) console_warning(unsaved.message);
    if (!checkpoint_save(r, &unsaved)) console_warning(unsaved.message);
    if (error->bad_row) advise_on_bad_row(r, r->checkpoint && r->saved_rows > 0, error);
    return false;
}
