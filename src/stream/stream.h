/* A stream's inside. Its first rows wait as doubles until they settle the frame; from then on rows
 * gather into a block for the method. */
#ifndef GLC_STREAM_STREAM_H
#define GLC_STREAM_STREAM_H

#include "data/blur.h"
#include "stream/method.h"

struct glc_stream {
    glc_stream_info info;
    glc_stream_setting setting;
    const glc_method_ops *method;
    bool failed;

    double *waiting; /* rows of d values and a weight */
    size_t waiting_count;

    void *state; /* the method's; NULL until the frame is settled */
    glc_summaries block;
    glc_blur *blur; /* sees the rows since the stream was made or loaded */
    bool blur_told;
    double *exact_row; /* scratch for it, */
    float *framed_row; /* twice */
};

/* Makes a stream whose frame, scale and missing are still to be set, and then glc_stream_ready().
 * Sets `*out` even when it fails half-way. */
glc_status glc_stream_allocate(glc_context *ctx, const glc_stream_options *options,
                               glc_stream **out);
glc_status glc_stream_ready(glc_stream *stream, glc_scale scale, glc_missing missing);

/* Fails if the stream cannot be used. */
glc_status glc_stream_check(const glc_stream *stream);

/* Gives the method every row that it has not seen. The stream then takes no more. */
glc_status glc_stream_drain(glc_stream *stream);

/* A copy of the whole state; `*out` is NULL on failure. */
glc_status glc_stream_copy(const glc_stream *stream, glc_stream **out);

#endif
