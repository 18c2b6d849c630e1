/* Running statistics of a stream's columns, in the input's units. They give the scale and the means
 * for missing values, and tell whether those of a frame still fit. */
#ifndef GLC_METHODS_STREAM_STATISTICS_H
#define GLC_METHODS_STREAM_STATISTICS_H

#include "library/core/archive.h"
#include "library/data/frame.h"

typedef struct glc_column_statistics {
    uint64_t count; /* of the values that are not missing */
    double low, high, mean, squares;
} glc_column_statistics;

typedef struct glc_statistics {
    size_t d;
    glc_scale scale;
    uint64_t rows;
    glc_column_statistics columns[];
} glc_statistics;

/* Of no rows; for free(). NULL means GLC_ERR_MEMORY. */
glc_statistics *glc_statistics_create(glc_context *ctx, size_t d, glc_scale scale);
void glc_statistics_copy(glc_statistics *to, const glc_statistics *from);

/* Each value is finite or NaN. */
void glc_statistics_add(glc_statistics *s, const double *values);

/* Chooses the whole frame. Fails if a column has had no value. */
glc_status glc_statistics_choose_frame(glc_context *ctx, const glc_statistics *s, glc_frame *frame);

/* Sets the scale and the means alone. */
void glc_statistics_set_scale(const glc_statistics *s, glc_frame *frame);

/* Fails with GLC_ERR_UNSUPPORTED, naming a column, if the frame's scale or means would give other
 * clusters than these statistics. */
glc_status glc_statistics_check_fit(glc_context *ctx, const glc_statistics *s,
                                    const glc_frame *frame);

/* What can be told of `rows` rows from the frame that was chosen for them. */
void glc_statistics_infer(glc_statistics *s, const glc_frame *frame, uint64_t rows);

void glc_statistics_put(glc_writer *writer, const glc_statistics *s);
void glc_statistics_get(glc_reader *reader, glc_statistics *s);

#endif
