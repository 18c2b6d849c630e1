/* Distances between rows. */
#ifndef GLC_ENGINES_DISTANCES_H
#define GLC_ENGINES_DISTANCES_H

#include "library/engines/affinity.h"
#include "library/engines/engine.h"
#include "library/engines/half_matrix.h"
#include "library/engines/near.h"
#include "library/engines/swaps.h"

enum { GLC_MAX_RUN = 256 };

/* For each row, over a run of other rows: the float32 sum, in their order, of their weight x the
 * distance; and the least and greatest dist2. The distance is the correctly rounded root of dist2,
 * or dist2 itself where glc_metric_is_squared() is false. */
typedef struct glc_reach {
    float *sum, *least, *greatest;
} glc_reach;

typedef struct glc_distance_ops {
    /* The run has 1 to GLC_MAX_RUN rows, laid out like centers. */
    glc_status (*reach)(glc_points *points, const float *run, const float *weights, size_t count,
                        const glc_reach *reach);
    glc_status (*half_matrix)(glc_points *points, float *half);
    const struct glc_affinity_ops *affinity;
    const struct glc_near_ops *near;
    const struct glc_pricer_ops *pricer;
} glc_distance_ops;

extern const glc_distance_ops glc_cpu_distance_ops, glc_raster_distance_ops,
    glc_compute_distance_ops, glc_blocks_distance_ops, glc_sparse_distance_ops,
    glc_rechecked_raster_distance_ops, glc_rechecked_compute_distance_ops;

glc_status glc_rechecked_reach(glc_points *points, const float *run, const float *weights,
                               size_t count, const glc_reach *reach);
glc_status glc_rechecked_half_matrix(glc_points *points, float *half);
extern const glc_affinity_ops glc_rechecked_affinity_ops;
extern const glc_pricer_ops glc_rechecked_pricer_ops;
extern const glc_near_ops glc_rechecked_raster_near_ops, glc_rechecked_compute_near_ops;
glc_status glc_host_reach(glc_points *points, const float *run, const float *weights, size_t count,
                          const glc_reach *reach);
glc_status glc_compute_reach(glc_points *points, const float *run, const float *weights,
                             size_t count, const glc_reach *reach);

#endif
