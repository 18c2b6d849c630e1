/** Sparse rows, such as documents, in memory and time that follow their non-zeros.
 *
 *  They are compared by cosine, and give the bits that the same rows give as a dense matrix. */
#ifndef GLCLUSTER_SPARSE_H
#define GLCLUSTER_SPARSE_H

#include <glcluster/model.h>

#define GLC_MAX_SPARSE_COLUMNS 1048576

/** A view of compressed sparse rows (CSR). Row i has the entries from starts[i] up to, but without,
 *  starts[i + 1]. An entry may be zero. */
typedef struct glc_sparse_matrix {
    size_t n;                /* rows, fewer than 2^31 */
    size_t d;                /* columns, 1..GLC_MAX_SPARSE_COLUMNS */
    const size_t *starts;    /* n + 1, never falling */
    const uint32_t *columns; /* each entry's column, from 0; ascending within a row */
    const void *values;      /* each entry's value; a NaN is a missing value */
    glc_type type;
} glc_sparse_matrix;

/** Makes a finished data set from a copy of `x`, in O(non-zeros + n + d). Its metric is
 *  GLC_METRIC_COSINE, which `options`, unless NULL, must name; they cannot scale, shift or fill in.
 *  A row of zeros is dropped, and labelled -1. `weights` is NULL or n numbers, none negative.
 *  `*out` is yours, for glc_data_destroy(); NULL on failure. */
GLC_API glc_status glc_data_from_sparse(glc_context *ctx, const glc_sparse_matrix *x,
                                        const double *weights, const glc_data_options *options,
                                        glc_data **out);

/** glc_predict() for sparse rows, in O(k (non-zeros + d)) time. The model is a cosine model without
 *  scaling or filling in, fitted to rows of either form. */
GLC_API glc_status glc_predict_sparse(glc_context *ctx, const glc_model *model,
                                      const glc_sparse_matrix *x,
                                      const glc_predict_options *options, int32_t *labels,
                                      const char **engine);

#endif
