/* A stream as bytes. Inside the container of core/archive.h, it holds the options, the frame,
 * the counts, and then either the waiting rows, or the block and the method's state. From version 2
 * on, the columns' statistics follow that state, and the frame may end in categories and extremes.
 */
#include "library/core/group.h"
#include "library/data/frame_archive.h"
#include "library/methods/stream/stream.h"

#include <stdlib.h>

enum { SHIFT_GIVEN = 1, UNIT_GIVEN = 2, SETTLED = 4 };

static const glc_archive_kind kind = {"GLCSTRM\n", 2, "stream checkpoint"};

static void put_options(glc_writer *writer, const glc_stream_options *options) {
    glc_put_u32(writer, options->method);
    glc_put_u32(writer, options->k);
    glc_put_u64(writer, options->block);
    glc_put_u64(writer, options->window);
    glc_put_u64(writer, options->horizon);
    glc_put_double(writer, options->threshold);
    glc_put_u32(writer, options->beta);
    glc_put_u32(writer, options->restarts);
    glc_put_u64(writer, options->seed);
}

static glc_stream_options get_options(glc_reader *reader) {
    glc_stream_options options;
    glc_stream_options_init(&options, sizeof options);
    options.method = (glc_stream_method)glc_get_u32(reader);
    options.k = glc_get_u32(reader);
    options.block = glc_get_u64(reader);
    options.window = glc_get_u64(reader);
    options.horizon = glc_get_u64(reader);
    options.threshold = glc_get_double(reader);
    options.beta = glc_get_u32(reader);
    options.restarts = glc_get_u32(reader);
    options.seed = glc_get_u64(reader);
    return options;
}

size_t glc_stream_save(const glc_stream *stream, void *buffer, size_t capacity) {
    if (!stream || stream->failed) return 0;
    const glc_frame *frame = &stream->setting.frame;
    glc_writer writer = glc_writer_begin(&kind, buffer, capacity);
    put_options(&writer, &stream->setting.options);
    glc_frame_put(&writer, frame);
    glc_put_u32(&writer, stream->info.scale);
    glc_put_u32(&writer, stream->info.missing);
    glc_put_u32(&writer, (frame->shift_given ? SHIFT_GIVEN : 0U) |
                             (frame->unit_given ? UNIT_GIVEN : 0U) |
                             (stream->state ? SETTLED : 0U));
    glc_put_u64(&writer, stream->info.rows);
    glc_put_u64(&writer, stream->info.dropped);
    glc_put_u64(&writer, stream->info.skipped);
    if (stream->state) {
        glc_summaries_put(&writer, &stream->block);
        stream->method->put(&writer, stream->state);
        if (stream->statistics) {
            glc_statistics_put(&writer, stream->statistics);
            glc_put_u64(&writer, stream->surveyed);
        }
    } else {
        glc_put_u64(&writer, stream->waiting_count);
        for (size_t i = 0; i < stream->waiting_count * (frame->d + 1); i++)
            glc_put_double(&writer, stream->waiting[i]);
    }
    return glc_writer_end(&writer);
}

static glc_status get_waiting_rows(glc_reader *reader, glc_stream *stream) {
    const size_t d = stream->info.d;
    const uint64_t count = glc_get_u64(reader);
    GLC_TRY(glc_reader_require(reader, count < GLC_FRAME_ROWS));
    GLC_TRY(glc_reader_expect(reader, count, (d + 1) * sizeof(double)));
    /* They go through the same checks as when they first came. */
    const glc_stream_info counts = stream->info;
    double *row = glc_alloc(reader->ctx, d + 1, sizeof *row);
    glc_status status = row ? GLC_OK : GLC_ERR_MEMORY;
    for (size_t i = 0; i < count && status == GLC_OK; i++) {
        for (size_t j = 0; j <= d; j++) row[j] = glc_get_double(reader);
        status = glc_stream_feed(stream, &(glc_matrix){row, 1, d, 0, GLC_FLOAT64}, row + d);
    }
    free(row);
    stream->info = counts;
    return status == GLC_ERR_DATA ? glc_reader_require(reader, false) : status;
}

static void get_statistics(glc_reader *reader, glc_stream *stream) {
    const glc_stream_info *info = &stream->info;
    if (reader->version == 1) {
        glc_statistics_infer(stream->statistics, &stream->setting.frame,
                             info->rows - info->dropped - info->skipped);
        return;
    }
    glc_statistics_get(reader, stream->statistics);
    stream->surveyed = glc_get_u64(reader);
}

static glc_status get_stream(glc_reader *reader, glc_stream **out) {
    const glc_stream_options options = get_options(reader);
    const glc_status status = glc_stream_allocate(reader->ctx, &options, out);
    GLC_TRY(status == GLC_ERR_ARGUMENT ? glc_reader_require(reader, false) : status);
    glc_stream *stream = *out;
    glc_frame *frame = &stream->setting.frame;
    GLC_TRY(glc_frame_get(reader, frame));
    const uint32_t scale = glc_get_u32(reader);
    const uint32_t missing = glc_get_u32(reader);
    const uint32_t flags = glc_get_u32(reader);
    GLC_TRY(glc_reader_require(reader, scale <= GLC_SCALE_MINMAX && missing <= GLC_MISSING_MEAN &&
                                           flags < 2 * SETTLED));
    frame->shift_given = flags & SHIFT_GIVEN;
    frame->unit_given = flags & UNIT_GIVEN;
    GLC_TRY(glc_stream_ready(stream, (glc_scale)scale, (glc_missing)missing));
    stream->info.rows = glc_get_u64(reader);
    stream->info.dropped = glc_get_u64(reader);
    stream->info.skipped = glc_get_u64(reader);
    if (flags & SETTLED) {
        GLC_TRY(glc_summaries_get(reader, &stream->block, SIZE_MAX));
        GLC_TRY(glc_stream_make_state(stream));
        GLC_TRY(stream->method->get(reader, stream->state));
        if (stream->statistics) get_statistics(reader, stream);
    } else {
        GLC_TRY(get_waiting_rows(reader, stream));
    }
    return glc_reader_end(reader);
}

glc_status glc_stream_load(glc_context *ctx, const void *bytes, size_t size, glc_stream **out) {
    if (out) *out = NULL;
    if (!ctx || !ctx->open || !out) return GLC_ERR_ARGUMENT;
    GLC_TRY(glc_refuse_ranks(ctx, "a stream"));
    glc_reader reader;
    GLC_TRY(glc_reader_begin(ctx, &kind, bytes, size, &reader));
    glc_stream *stream = NULL;
    const glc_status status = get_stream(&reader, &stream);
    if (status == GLC_OK)
        *out = stream;
    else
        glc_stream_destroy(stream);
    return status;
}

glc_status glc_stream_copy(const glc_stream *stream, glc_stream **out) {
    const size_t size = glc_stream_save(stream, NULL, 0);
    void *bytes = glc_alloc(stream->setting.ctx, size, 1);
    if (!bytes) return GLC_ERR_MEMORY;
    (void)glc_stream_save(stream, bytes, size);
    const glc_status status = glc_stream_load(stream->setting.ctx, bytes, size, out);
    free(bytes);
    if (status == GLC_OK) (*out)->setting.engine = stream->setting.engine;
    return status;
}
