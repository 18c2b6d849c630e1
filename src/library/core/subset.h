/* A copy of some rows, in their own form, dense or sparse. */
#ifndef GLC_CORE_SUBSET_H
#define GLC_CORE_SUBSET_H

#include "library/core/rows.h"

typedef struct glc_subset {
    glc_rows rows;
    float *x, *weights; /* these lie behind `rows` */
    size_t *starts;
    uint32_t *columns;
} glc_subset;

/* Copies rows picks[0] to picks[count - 1]. Free the subset after a failure too. */
glc_status glc_subset_gather(glc_context *ctx, const glc_rows *from, const size_t *picks,
                             size_t count, glc_subset *subset);
void glc_subset_free(glc_subset *subset);

#endif
