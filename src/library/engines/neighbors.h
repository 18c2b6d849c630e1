/* The nearest rows. */
#ifndef GLC_ENGINES_NEIGHBORS_H
#define GLC_ENGINES_NEIGHBORS_H

#include "library/engines/engine.h"
#include "library/engines/partners.h"
#include "library/engines/runner_up.h"

struct glc_contest;

typedef struct glc_neighbor_ops {
    /* The roles swapped, for few rows that change after every question: the row nearest to `x`, the
     * lowest on ties. It enters and uploads by itself, and `rows` have no gaps and need no range.
     */
    glc_status (*closest_row)(glc_context *ctx, const glc_rows *rows, const float *x, int32_t *row);
    const struct glc_field_ops *field;
    glc_status (*runners_up)(glc_points *points, const struct glc_contest *contest,
                             int32_t *seconds);
} glc_neighbor_ops;

extern const glc_neighbor_ops glc_cpu_neighbor_ops, glc_raster_neighbor_ops,
    glc_compute_neighbor_ops, glc_blocks_neighbor_ops, glc_rechecked_raster_neighbor_ops,
    glc_rechecked_compute_neighbor_ops;

glc_status glc_rechecked_runners_up(glc_points *points, const glc_contest *contest,
                                    int32_t *seconds);
glc_status glc_rechecked_closest_row(const glc_engine_ops *engine, glc_context *ctx,
                                     const glc_rows *rows, const float *x, int32_t *row);
extern const glc_field_ops glc_rechecked_raster_field_ops, glc_rechecked_compute_field_ops;
glc_status glc_raster_closest_row(glc_context *ctx, const glc_rows *rows, const float *x,
                                  int32_t *row);

#endif
