/* Callers' sparse matrices, checked and made into working rows. */
#ifndef GLC_DATA_SPARSE_H
#define GLC_DATA_SPARSE_H

#include "library/core/rows.h"
#include "library/data/frame.h"

#include <glcluster/sparse.h>

/* The memory behind sparse working rows. */
typedef struct glc_sparse_store {
    size_t *starts;
    uint32_t *columns;
    float *values;
    size_t *sources;  /* each kept row's place in the matrix */
    size_t zero_rows; /* among those left out */
} glc_sparse_store;

/* Checks all but the entries. Messages count rows on from `first_row`, here and below. */
glc_status glc_sparse_check(glc_context *ctx, const glc_sparse_matrix *x, uint64_t first_row);

typedef struct glc_sparse_source {
    const glc_sparse_matrix *x; /* checked */
    const glc_frame *frame;     /* for the columns' names */
    uint64_t first_row;
    glc_missing missing;   /* GLC_MISSING_DROP, or else a NaN is an error */
    const double *weights; /* NULL, or one a row; they are only searched for NaN */
} glc_sparse_source;

/* Checks the entries, and copies the rows at length 1, less those that are dropped or zero. Free
 * the store after a failure too. */
glc_status glc_sparse_normalize(glc_context *ctx, const glc_sparse_source *source,
                                glc_sparse_store *store, glc_rows *rows);
void glc_sparse_store_free(glc_sparse_store *store);

#endif
