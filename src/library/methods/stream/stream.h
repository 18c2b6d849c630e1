/* A stream's inside. Its first rows wait as doubles until they settle the frame; from then on rows
 * gather into a block for the method. */
#ifndef GLC_METHODS_STREAM_STREAM_H
#define GLC_METHODS_STREAM_STREAM_H

#include "library/data/rounding.h"
#include "library/methods/stream/method.h"
#include "library/methods/stream/statistics.h"

struct glc_stream {
    glc_stream_info info;
    glc_stream_setting setting;
    const glc_method_ops *method;
    bool failed;

    double *waiting; /* rows of d values and a weight */
    size_t waiting_count;

    void *state;         /* the method's; NULL until the frame is settled */
    glc_summaries block; /* longer than a block after a cancel, and until the first is absorbed */

    /* All NULL without a scale, categories or means for missing values. */
    glc_statistics *statistics; /* of the rows taken, */
    glc_statistics *trial;      /* with the row in hand, */
    glc_statistics *survey;     /* and with those surveyed; NULL but during a survey */
    uint64_t surveyed;          /* up to so many kept rows, the frame is known to fit */

    double greatest;        /* of the watched values' framed magnitudes, */
    size_t greatest_column; /* and where it was */
    size_t
        shifted_away; /* 0, or from 1 a column whose chosen shift has cost a watched value 8 bits */
    glc_rounding *rounding; /* sees the rows since the stream was made or loaded */
    bool has_warned_of_rounding;
    double *exact_row; /* scratch for it, */
    float *framed_row; /* twice */
    float *box;        /* scratch for a block's extremes */
};

/* Makes a stream whose frame, scale and missing are still to be set, and then glc_stream_ready().
 * Sets `*out` even when it fails half-way. */
glc_status glc_stream_allocate(glc_context *ctx, const glc_stream_options *options,
                               glc_stream **out);
glc_status glc_stream_ready(glc_stream *stream, glc_scale scale, glc_missing missing);
glc_status glc_stream_make_state(glc_stream *stream);

/* Widens `extremes`, which are like the frame's, to take in these working rows. They are NULL,
 * and stay so, in a stream that was settled by the time of a checkpoint of version 1. */
void glc_stream_widen_extremes(const glc_stream *stream, const glc_summaries *rows,
                               double *extremes);

/* Nobody knows a stream's length, so its engine is reviewed as work comes: `fits` fits of `n` rows.
 * Call it before entering. */
void glc_stream_expect(glc_stream *stream, uint64_t n, double fits);

/* Fails if the stream cannot be used. */
glc_status glc_stream_check(const glc_stream *stream);

glc_status glc_stream_check_rows(const glc_stream *stream, const glc_matrix *rows);
glc_status glc_stream_check_weight(const glc_stream *stream, const glc_source_row *source,
                                   double weight, bool *kept);

/* Makes the method's state for the chosen frame, and moves the waiting rows into the block. */
glc_status glc_stream_settle(glc_stream *stream);

/* The same, with the frame of the waiting rows. */
glc_status glc_stream_settle_on_waiting(glc_stream *stream);

/* Gives the method of a settled stream every row that it has not seen. The stream then takes no
 * more. */
glc_status glc_stream_drain(glc_stream *stream);

/* A copy of the whole state; `*out` is NULL on failure. */
glc_status glc_stream_copy(const glc_stream *stream, glc_stream **out);

#endif
