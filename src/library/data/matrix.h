/* Reading the caller's matrices. */
#ifndef GLC_DATA_MATRIX_H
#define GLC_DATA_MATRIX_H

#include "library/core/context.h"

#include <glcluster/data.h>

glc_status glc_check_columns(glc_context *ctx, size_t d);

/* Fails unless `x` is a well-formed view. `what` names it in the message. */
glc_status glc_matrix_check(glc_context *ctx, const glc_matrix *x, const char *what);

static inline size_t glc_matrix_stride(const glc_matrix *x) {
    return x->stride ? x->stride : x->d;
}

static inline size_t glc_type_size(glc_type type) {
    return type == GLC_FLOAT32 ? sizeof(float) : sizeof(double);
}

static inline double glc_matrix_at(const glc_matrix *x, size_t row, size_t column) {
    const size_t index = row * glc_matrix_stride(x) + column;
    if (x->type == GLC_FLOAT32) return ((const float *)x->values)[index];
    return ((const double *)x->values)[index];
}

/* Copies one row out as doubles. */
void glc_matrix_read_row(const glc_matrix *x, size_t row, double *values);

#endif
