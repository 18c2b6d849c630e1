/* The dist2 of every pair of rows, on the host: the matrix below its diagonal, line after line. */
#ifndef GLC_ENGINES_HALF_MATRIX_H
#define GLC_ENGINES_HALF_MATRIX_H

#include "library/engines/engine.h"

/* Where line i begins. It holds the pairs with rows 0 to i - 1. */
static inline size_t glc_half_line(size_t i) {
    return i * (i - 1) / 2;
}

glc_status glc_host_half_matrix(glc_points *points, float *half);
glc_status glc_compute_half_matrix(glc_points *points, float *half);

#endif
