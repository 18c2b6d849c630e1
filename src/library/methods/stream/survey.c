/* A first pass over rows that can be read twice, so that the scale is that of them all. */
#include "library/data/matrix.h"
#include "library/methods/stream/stream.h"

#include <stdlib.h>

glc_status glc_stream_survey(glc_stream *stream, const glc_matrix *rows, const double *weights) {
    GLC_TRY(glc_stream_check_rows(stream, rows));
    if (!stream->statistics) return GLC_OK;
    if (!stream->survey) {
        stream->survey = glc_statistics_create(stream->setting.ctx, rows->d, stream->info.scale);
        if (!stream->survey) return GLC_ERR_MEMORY;
        glc_statistics_copy(stream->survey, stream->statistics);
    }
    for (size_t i = 0; i < rows->n; i++) {
        glc_matrix_read_row(rows, i, stream->exact_row);
        const glc_source_row source = {stream->exact_row, i + 1, "", stream->info.missing};
        bool kept = false;
        /* A bad row is reported when it is fed. */
        glc_status status =
            glc_stream_check_weight(stream, &source, weights ? weights[i] : 1, &kept);
        if (status == GLC_OK && kept)
            status =
                glc_frame_inspect_row(stream->setting.ctx, &stream->setting.frame, &source, &kept);
        if (status == GLC_OK && kept) glc_statistics_add(stream->survey, source.values);
    }
    return GLC_OK;
}

static glc_status adopt(glc_stream *stream, const glc_statistics *all) {
    glc_context *ctx = stream->setting.ctx;
    glc_frame *frame = &stream->setting.frame;
    stream->surveyed = 0;
    if (stream->state) {
        const glc_status fit = glc_statistics_check_fit(ctx, all, frame);
        if (fit != GLC_OK) return stream->method->rescale ? GLC_OK : fit;
    } else {
        if (all->rows <= GLC_FRAME_ROWS) return GLC_OK; /* they will wait, and settle it */
        GLC_TRY(glc_statistics_choose_frame(ctx, all, frame));
        GLC_TRY(glc_stream_settle(stream));
    }
    stream->surveyed = all->rows;
    return GLC_OK;
}

glc_status glc_stream_end_survey(glc_stream *stream) {
    GLC_TRY(glc_stream_check(stream));
    if (!stream->statistics) return GLC_OK;
    const glc_status status = adopt(stream, stream->survey ? stream->survey : stream->statistics);
    free(stream->survey);
    stream->survey = NULL;
    return status;
}
