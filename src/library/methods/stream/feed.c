/* Rows on their way into a stream. A row is checked before it changes anything, so a bad one leaves
 * the stream sound. */
#include "library/core/distance/rule.h"
#include "library/data/data.h"
#include "library/data/matrix.h"
#include "library/engines/recheck/recheck.h"
#include "library/methods/stream/stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WEIGHT 1e100 /* leaves the sums of weight x dist2 room in a double */

/* Gives the method blocks while at least `least` rows are left. */
static glc_status absorb(glc_stream *stream, size_t least) {
    glc_summaries *rows = &stream->block;
    glc_status status = GLC_OK;
    size_t done = 0;
    glc_recheck_note_job(stream->setting.ctx, stream->info.rows);
    while (status == GLC_OK && rows->count - done >= least) {
        const glc_summaries block = glc_summaries_part(
            rows, done, glc_min(rows->count - done, stream->setting.options.block));
        glc_stream_widen_extremes(stream, &block, stream->setting.frame.extremes);
        status = stream->method->absorb(stream->state, &block);
        if (status == GLC_OK) done += block.count;
    }
    glc_summaries_remove_first(rows, done);
    stream->failed = status != GLC_OK && status != GLC_ERR_CANCELED;
    return status;
}

/* Watching a row costs more than framing it, and a loss that matters affects many. So after the
 * first rows it is four in succession out of every 61, a prime that periodic data is unlikely to
 * share.
 */
static bool is_watched(uint64_t row) {
    return row <= GLC_FRAME_ROWS || row % 61 < 4;
}

static void watch_rounding(glc_stream *stream, const glc_source_row *source, const float *working) {
    const glc_frame *frame = &stream->setting.frame;
    for (size_t j = 0; j < frame->d; j++) {
        stream->exact_row[j] = glc_frame_in(&frame->columns[j], source->values[j]);
        if (!frame->shift_given && fabs(frame->columns[j].shift) > 256 * fabs(source->values[j]))
            stream->shifted_away = j + 1;
        if (!(fabs(stream->exact_row[j]) > stream->greatest)) continue;
        stream->greatest = fabs(stream->exact_row[j]);
        stream->greatest_column = j;
    }
    for (size_t j = 0; j < frame->d && frame->scaled; j++)
        stream->framed_row[j] = glc_flush((float)stream->exact_row[j]);
    glc_rounding_watch(stream->rounding, stream->exact_row,
                       frame->scaled ? stream->framed_row : working);
}

/* Puts a row behind the block's count. */
static glc_status frame_row(glc_stream *stream, const glc_source_row *source, bool *kept) {
    glc_summaries *block = &stream->block;
    GLC_TRY(glc_summaries_reserve(stream->setting.ctx, block, 1));
    return glc_frame_apply_row(stream->setting.ctx, &stream->setting.frame, source,
                               glc_summary_mean(block, block->count), kept);
}

static void keep_framed_row(glc_stream *stream, const glc_source_row *source, double weight) {
    glc_summaries *block = &stream->block;
    if (is_watched(source->number))
        watch_rounding(stream, source, glc_summary_mean(block, block->count));
    block->masses[block->count++] = (glc_mass){1, weight, 0};
}

static glc_status rescale(glc_stream *stream) {
    glc_frame *frame = &stream->setting.frame;
    glc_frame_column *old = glc_alloc(stream->setting.ctx, frame->d, sizeof *old);
    if (!old) return GLC_ERR_MEMORY;
    memcpy(old, frame->columns, frame->d * sizeof *old);
    glc_statistics_set_scale(stream->trial, frame);
    glc_summaries_rescale(&stream->block, old, frame->columns);
    stream->method->rescale(stream->state, old);
    free(old);
    return GLC_OK;
}

/* Counts a framed row in the statistics, provided that the scale can be made to fit them. */
static glc_status follow_scale(glc_stream *stream, const glc_source_row *source, bool *kept) {
    glc_statistics *before = stream->statistics;
    glc_statistics_copy(stream->trial, before);
    glc_statistics_add(stream->trial, source->values);
    if (stream->trial->rows > stream->surveyed) {
        const glc_status fit =
            glc_statistics_check_fit(stream->setting.ctx, stream->trial, &stream->setting.frame);
        if (fit != GLC_OK) {
            GLC_TRY(stream->method->rescale ? rescale(stream) : fit);
            GLC_TRY(frame_row(stream, source, kept));
        }
    }
    stream->statistics = stream->trial;
    stream->trial = before;
    return GLC_OK;
}

static glc_status gather_row(glc_stream *stream, const glc_source_row *source, double weight,
                             bool *kept) {
    GLC_TRY(frame_row(stream, source, kept));
    if (*kept && stream->statistics) GLC_TRY(follow_scale(stream, source, kept));
    if (*kept) keep_framed_row(stream, source, weight);
    return GLC_OK;
}

/* The frame is that of a data set of the waiting rows. */
static glc_status choose_frame(glc_stream *stream) {
    glc_frame *frame = &stream->setting.frame;
    const glc_matrix waiting = {stream->waiting, stream->waiting_count, frame->d, frame->d + 1,
                                GLC_FLOAT64};
    for (size_t j = 0; j < frame->d; j++) stream->exact_row[j] = frame->columns[j].shift;
    const glc_data_options options = {.size = sizeof options,
                                      .scale = stream->info.scale,
                                      .missing = stream->info.missing,
                                      .names = stream->info.names,
                                      .numbers = frame->numbers,
                                      .categories = frame->categories,
                                      .shift = frame->shift_given ? stream->exact_row : NULL,
                                      .unit = frame->unit_given ? 1 / frame->columns[0].inverse_unit
                                                                : 0};
    glc_data *data = NULL;
    GLC_TRY(glc_data_from_matrix(stream->setting.ctx, &waiting, NULL, &options, &data));
    memcpy(frame->columns, data->frame.columns, frame->d * sizeof *frame->columns);
    glc_data_destroy(data);
    return GLC_OK;
}

/* Those of no rows. */
static glc_status begin_extremes(glc_stream *stream) {
    glc_frame *frame = &stream->setting.frame;
    free(frame->extremes);
    frame->extremes = glc_alloc(stream->setting.ctx, 2 * frame->d, sizeof *frame->extremes);
    if (!frame->extremes) return GLC_ERR_MEMORY;
    for (size_t j = 0; j < 2 * frame->d; j++)
        frame->extremes[j] = j < frame->d ? INFINITY : -INFINITY;
    return GLC_OK;
}

static glc_status replay_waiting_rows(glc_stream *stream) {
    const size_t d = stream->info.d;
    GLC_TRY(glc_stream_make_state(stream));
    GLC_TRY(begin_extremes(stream));
    for (size_t i = 0; i < stream->waiting_count; i++) {
        const glc_source_row source = {stream->waiting + i * (d + 1), i + 1, "",
                                       stream->info.missing};
        bool kept = false;
        GLC_TRY(frame_row(stream, &source, &kept));
        keep_framed_row(stream, &source, source.values[d]);
    }
    return GLC_OK;
}

glc_status glc_stream_settle(glc_stream *stream) {
    const glc_status status = replay_waiting_rows(stream);
    free(stream->waiting);
    stream->waiting = NULL;
    stream->waiting_count = 0;
    stream->failed = status != GLC_OK;
    return status;
}

glc_status glc_stream_settle_on_waiting(glc_stream *stream) {
    const glc_status status = choose_frame(stream);
    stream->failed = status != GLC_OK;
    return stream->failed ? status : glc_stream_settle(stream);
}

static glc_status hold_row(glc_stream *stream, const glc_source_row *source, double weight,
                           bool *kept) {
    glc_context *ctx = stream->setting.ctx;
    const size_t d = stream->info.d;
    GLC_TRY(glc_frame_inspect_row(ctx, &stream->setting.frame, source, kept));
    if (!*kept) return GLC_OK;
    if (!stream->waiting)
        stream->waiting = glc_alloc(ctx, GLC_FRAME_ROWS, (d + 1) * sizeof(double));
    if (!stream->waiting) return GLC_ERR_MEMORY;
    double *held = stream->waiting + stream->waiting_count++ * (d + 1);
    memcpy(held, source->values, d * sizeof *held);
    held[d] = weight;
    if (stream->statistics) glc_statistics_add(stream->statistics, held);
    return GLC_OK;
}

glc_status glc_stream_check_weight(const glc_stream *stream, const glc_source_row *source,
                                   double weight, bool *kept) {
    *kept = weight != 0 && !(isnan(weight) && source->missing == GLC_MISSING_DROP);
    if (!*kept || (weight >= 1 / MAX_WEIGHT && weight <= MAX_WEIGHT)) return GLC_OK;
    return glc_fail(stream->setting.ctx, GLC_ERR_DATA,
                    "row %" PRIu64 ": the weight is %g, expected 0 or 1e-100 to 1e100",
                    source->number, weight);
}

/* Leaves absorbing a full block to the caller. */
static glc_status take_row(glc_stream *stream, const double *values, double weight) {
    const glc_source_row source = {values, stream->info.rows + 1, "", stream->info.missing};
    bool kept = false;
    GLC_TRY(glc_stream_check_weight(stream, &source, weight, &kept));
    if (kept) GLC_TRY((stream->state ? gather_row : hold_row)(stream, &source, weight, &kept));
    stream->info.rows++;
    stream->info.dropped += !kept;
    return stream->waiting_count == GLC_FRAME_ROWS ? glc_stream_settle_on_waiting(stream) : GLC_OK;
}

/* The frame's shifts as floats, if subtracting them in float32 is all that the frame does. The
 * difference of two floats rounds the same way whether or not it passes through a double. */
static const float *float_shifts(const glc_stream *stream) {
    const glc_frame *frame = &stream->setting.frame;
    bool same = !frame->scaled;
    for (size_t j = 0; j < frame->d && same; j++) {
        stream->framed_row[j] = glc_working_float(frame->columns[j].shift);
        same =
            stream->framed_row[j] == frame->columns[j].shift && frame->columns[j].inverse_unit == 1;
    }
    return same ? stream->framed_row : NULL;
}

/* False if a value is missing or out of range. */
static bool shift_floats(const float *restrict x, const float *restrict shifts, size_t d,
                         float *restrict working) {
    int plain = 1;
    for (size_t j = 0; j < d; j++) {
        const float value = x[j] - shifts[j];
        plain &= fabsf(value) < GLC_HUGE;
        working[j] = glc_flush(value);
    }
    return plain;
}

/* The fast path for float32 rows without weights. From row `i` on, it takes those that need no
 * decision, are not watched and do not fill the block's room, and returns the first that it leaves.
 */
static size_t gather_plain_floats(glc_stream *stream, const glc_matrix *rows, size_t i) {
    glc_summaries *block = &stream->block;
    const size_t room = glc_min(block->capacity, stream->setting.options.block);
    if (!stream->state || stream->statistics || block->count + 1 >= room ||
        is_watched(stream->info.rows + 1))
        return i;
    const float *shifts = float_shifts(stream);
    for (; shifts && i < rows->n && block->count + 1 < room && !is_watched(stream->info.rows + 1);
         i++) {
        const float *x = (const float *)rows->values + i * glc_matrix_stride(rows);
        if (!shift_floats(x, shifts, rows->d, glc_summary_mean(block, block->count))) break;
        block->masses[block->count++] = (glc_mass){1, 1, 0};
        stream->info.rows++;
    }
    return i;
}

glc_status glc_stream_feed(glc_stream *stream, const glc_matrix *rows, const double *weights) {
    GLC_TRY(glc_stream_check_rows(stream, rows));
    glc_context *ctx = stream->setting.ctx;
    const size_t block = stream->setting.options.block;
    glc_stream_expect(stream, block,
                      10.0 * (double)rows->n / (double)block); /* the dearest method's */
    GLC_TRY(glc_engine_enter(ctx)); /* once, and not for each of many small blocks */
    double *values = glc_alloc(ctx, rows->d, sizeof *values);
    glc_status status = values ? GLC_OK : GLC_ERR_MEMORY;
    bool canceled = false;
    for (size_t i = 0; i < rows->n && status == GLC_OK; i++) {
        if (rows->type == GLC_FLOAT32 && !weights) i = gather_plain_floats(stream, rows, i);
        if (i == rows->n) break;
        glc_matrix_read_row(rows, i, values);
        status = take_row(stream, values, weights ? weights[i] : 1);
        if (status != GLC_OK || canceled) continue;
        status = absorb(stream, stream->setting.options.block);
        canceled = status == GLC_ERR_CANCELED;
        if (canceled) status = GLC_OK;
    }
    if (status == GLC_OK && canceled) status = GLC_ERR_CANCELED;
    free(values);
    glc_engine_leave(ctx);
    /* GLC_ERR_DATA promises a sound stream. */
    return status == GLC_ERR_DATA && stream->failed ? GLC_ERR_ARGUMENT : status;
}

void glc_stream_skip(glc_stream *stream, uint64_t count) {
    if (!stream) return;
    stream->info.rows += count;
    stream->info.skipped += count;
}

glc_status glc_stream_drain(glc_stream *stream) {
    return absorb(stream, 1);
}
