/* A stream's life: made, described and destroyed. */
#include "library/methods/stream/stream.h"

#include "library/core/group.h"
#include "library/core/options.h"
#include "library/data/data.h"
#include "library/data/matrix.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_HELD_ROWS = 1 << 30 };

static const glc_stream_options defaults = {.k = 8, .window = 10000, .beta = 10, .restarts = 10};

static const glc_method_ops *const methods[] = {
    [GLC_STREAM_METHOD_STREAM] = &glc_levels_method,
    [GLC_STREAM_METHOD_CLUSTREAM] = &glc_clustream_method,
    [GLC_STREAM_METHOD_WINDOW] = &glc_window_method,
    [GLC_STREAM_METHOD_LOCAL_SEARCH] = &glc_levels_method,
    [GLC_STREAM_METHOD_BIRCH] = &glc_birch_method,
};

void glc_stream_options_init(glc_stream_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

static glc_status check_options(glc_context *ctx, const glc_stream_options *options) {
    GLC_TRY(glc_options_check_enum(ctx, "method", options->method, GLC_STREAM_METHOD_BIRCH));
    if (options->k == 0 || options->k > GLC_MAX_CLUSTERS)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "k is %u, expected 1..%d", options->k,
                        GLC_MAX_CLUSTERS);
    if (options->restarts == 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "restarts is 0, expected 1 or more");
    if (options->block > MAX_HELD_ROWS || options->window > MAX_HELD_ROWS)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "block and window may be at most %d rows",
                        MAX_HELD_ROWS);
    if (!(options->threshold >= 0) || isinf(options->threshold))
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "threshold is %g, expected a finite number, 0 or more", options->threshold);
    return GLC_OK;
}

glc_status glc_stream_allocate(glc_context *ctx, const glc_stream_options *options,
                               glc_stream **out) {
    glc_stream *stream = *out = glc_alloc(ctx, 1, sizeof *stream);
    if (!stream) return GLC_ERR_MEMORY;
    stream->setting = (glc_stream_setting){.ctx = ctx, .options = defaults};
    glc_stream_options *chosen = &stream->setting.options;
    GLC_TRY(glc_options_read(ctx, chosen, sizeof *chosen, options));
    chosen->size = sizeof *chosen;
    GLC_TRY(check_options(ctx, chosen));
    stream->method = methods[chosen->method];
    return stream->method->prepare(ctx, chosen);
}

static glc_rows largest_fit(const glc_stream *stream) {
    const glc_stream_options *options = &stream->setting.options;
    return (glc_rows){.n = options->method == GLC_STREAM_METHOD_WINDOW ? options->window
                                                                       : options->block,
                      .d = stream->setting.frame.d};
}

void glc_stream_expect(glc_stream *stream, uint64_t n, double fits) {
    glc_stream_setting *s = &stream->setting;
    const glc_rows largest = largest_fit(stream);
    glc_engine_expect(s->ctx,
                      &(glc_rows){.n = n < largest.n ? (size_t)n : largest.n, .d = largest.d},
                      fits * s->options.k);
    s->engine = glc_engine_review(s->ctx, s->engine, &largest, s->options.k, 1);
}

glc_status glc_stream_ready(glc_stream *stream, glc_scale scale, glc_missing missing) {
    glc_context *ctx = stream->setting.ctx;
    const glc_frame *frame = &stream->setting.frame;
    stream->info = (glc_stream_info){.d = frame->d,
                                     .options = &stream->setting.options,
                                     .names = (const char *const *)frame->names,
                                     .numbers = frame->numbers,
                                     .scale = scale,
                                     .missing = missing,
                                     .note = frame->note};
    stream->block.d = frame->d;
    const glc_rows largest = largest_fit(stream);
    stream->setting.engine = glc_engine_choose(ctx, &largest, stream->setting.options.k);
    stream->exact_row = glc_alloc(ctx, frame->d, sizeof *stream->exact_row);
    stream->framed_row = glc_alloc(ctx, frame->d, sizeof *stream->framed_row);
    stream->box = glc_alloc(ctx, 2 * frame->d, sizeof *stream->box);
    if (!stream->exact_row || !stream->framed_row || !stream->box) return GLC_ERR_MEMORY;
    if (frame->scaled || missing == GLC_MISSING_MEAN) {
        stream->statistics = glc_statistics_create(ctx, frame->d, scale);
        stream->trial = glc_statistics_create(ctx, frame->d, scale);
        if (!stream->statistics || !stream->trial) return GLC_ERR_MEMORY;
    }
    return glc_rounding_create(ctx, frame, &stream->rounding);
}

glc_status glc_stream_make_state(glc_stream *stream) {
    stream->state = glc_alloc(stream->setting.ctx, 1, stream->method->state_size);
    return stream->state ? stream->method->init(&stream->setting, stream->state) : GLC_ERR_MEMORY;
}

void glc_stream_widen_extremes(const glc_stream *stream, const glc_summaries *rows,
                               double *extremes) {
    const glc_frame *frame = &stream->setting.frame;
    const size_t d = frame->d;
    if (!extremes || rows->count == 0) return;
    glc_find_extremes(rows->means, rows->count, d, d, stream->box, stream->box + d);
    for (size_t j = 0; j < d; j++) {
        extremes[j] = fmin(extremes[j], glc_frame_undo(frame, j, stream->box[j]));
        extremes[d + j] = fmax(extremes[d + j], glc_frame_undo(frame, j, stream->box[d + j]));
    }
}

/* Quartiles cannot be had exactly, or watched for drift, without keeping the rows. */
static glc_status check_data_options(glc_context *ctx, const glc_data_options *options) {
    if (options->metric != GLC_METRIC_EUCLIDEAN)
        return glc_fail(
            ctx, GLC_ERR_UNSUPPORTED,
            "stream methods know only Euclidean distance; glc_kmeans() has the other metrics");
    if (options->scale == GLC_SCALE_ROBUST)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "`GLC_SCALE_ROBUST` needs all the rows at once, and a stream does not keep "
                        "them; use `GLC_SCALE_ZSCORE`");
    if (options->missing == GLC_MISSING_MEDIAN)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "`GLC_MISSING_MEDIAN` needs all the rows at once, and a stream does not "
                        "keep them; use `GLC_MISSING_MEAN`");
    return GLC_OK;
}

static glc_status start(glc_context *ctx, size_t d, const glc_data_options *given,
                        const glc_stream_options *options, glc_stream **out) {
    glc_data_options data_options;
    GLC_TRY(glc_data_options_read(ctx, d, given, &data_options));
    GLC_TRY(check_data_options(ctx, &data_options));
    GLC_TRY(glc_stream_allocate(ctx, options, out));
    const glc_stream_options *chosen = &(*out)->setting.options;
    if (chosen->method == GLC_STREAM_METHOD_CLUSTREAM && chosen->horizon > 0 &&
        chosen->block > 2 + chosen->horizon / 4)
        glc_log(ctx, GLC_LOG_WARNING,
                "the horizon is kept only to within a block; make `block` at most an eighth of "
                "`horizon`");
    GLC_TRY(glc_frame_init(ctx, &(*out)->setting.frame, d, &data_options));
    return glc_stream_ready(*out, data_options.scale, data_options.missing);
}

glc_status glc_stream_create(glc_context *ctx, size_t d, const glc_data_options *data_options,
                             const glc_stream_options *options, glc_stream **out) {
    if (out) *out = NULL;
    if (!ctx || !ctx->open || !out) return GLC_ERR_ARGUMENT;
    GLC_TRY(glc_refuse_ranks(ctx, "a stream"));
    glc_stream *stream = NULL;
    const glc_status status = start(ctx, d, data_options, options, &stream);
    if (status == GLC_OK)
        *out = stream;
    else
        glc_stream_destroy(stream);
    return status;
}

void glc_stream_destroy(glc_stream *stream) {
    if (!stream) return;
    if (stream->state) stream->method->clear(stream->state);
    free(stream->state);
    glc_summaries_free(&stream->block);
    glc_rounding_destroy(stream->rounding);
    glc_frame_free(&stream->setting.frame);
    free(stream->statistics);
    free(stream->trial);
    free(stream->survey);
    free(stream->waiting);
    free(stream->exact_row);
    free(stream->framed_row);
    free(stream->box);
    free(stream);
}

glc_status glc_stream_check(const glc_stream *stream) {
    if (!stream) return GLC_ERR_ARGUMENT;
    if (!stream->failed) return GLC_OK;
    return glc_fail(stream->setting.ctx, GLC_ERR_ARGUMENT,
                    "the stream has failed; go on from its last checkpoint");
}

glc_status glc_stream_check_rows(const glc_stream *stream, const glc_matrix *rows) {
    GLC_TRY(glc_stream_check(stream));
    GLC_TRY(glc_matrix_check(stream->setting.ctx, rows, "the data"));
    if (rows->d == stream->info.d) return GLC_OK;
    return glc_fail(stream->setting.ctx, GLC_ERR_ARGUMENT,
                    "these rows have %zu columns, expected %zu", rows->d, stream->info.d);
}

const glc_stream_info *glc_stream_describe(const glc_stream *stream) {
    return stream ? &stream->info : NULL;
}
