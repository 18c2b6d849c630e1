#include "library/core/subset.h"

#include <stdlib.h>
#include <string.h>

static glc_status allocate(glc_context *ctx, const glc_rows *from, size_t count, size_t values,
                           glc_subset *s) {
    *s = (glc_subset){.x = glc_store_alloc(ctx, values, sizeof *s->x),
                      .weights = glc_alloc(ctx, count, sizeof *s->weights)};
    if (!s->x || !s->weights) return GLC_ERR_MEMORY;
    if (!glc_is_sparse(from)) return GLC_OK;
    s->starts = glc_alloc(ctx, count + 1, sizeof *s->starts);
    s->columns = glc_alloc(ctx, values, sizeof *s->columns);
    return s->starts && s->columns ? GLC_OK : GLC_ERR_MEMORY;
}

glc_status glc_subset_gather(glc_context *ctx, const glc_rows *from, const size_t *picks,
                             size_t count, glc_subset *subset) {
    size_t values = 0;
    for (size_t i = 0; i < count; i++) values += glc_row_entries(from, picks[i]).count;
    GLC_TRY(allocate(ctx, from, count, values, subset));
    for (size_t i = 0, at = 0; i < count; i++) {
        const glc_entries row = glc_row_entries(from, picks[i]);
        glc_pace_rows(from, from->n / count); /* the system maps far more than the row */
        subset->weights[i] = (float)glc_weight(from, picks[i]);
        memcpy(subset->x + at, row.values, row.count * sizeof *row.values);
        if (subset->starts && row.columns) {
            memcpy(subset->columns + at, row.columns, row.count * sizeof *row.columns);
            subset->starts[i + 1] = at + row.count;
        }
        at += row.count;
    }
    glc_rows *rows = &subset->rows;
    *rows = *from;
    rows->x = subset->x;
    rows->weights = from->weights ? subset->weights : NULL;
    rows->n = count;
    rows->stride = from->d;
    rows->starts = subset->starts;
    rows->columns = subset->columns;
    return GLC_OK;
}

void glc_subset_free(glc_subset *subset) {
    glc_store_free(subset->x);
    free(subset->weights);
    free(subset->starts);
    free(subset->columns);
}
