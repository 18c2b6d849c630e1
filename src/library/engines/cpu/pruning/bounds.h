/* One thread's part of a pruned assignment: finds the rows whose label could have changed, and
 * measures each against the centers that could have taken it. */
#ifndef GLC_ENGINES_CPU_PRUNING_BOUNDS_H
#define GLC_ENGINES_CPU_PRUNING_BOUNDS_H

#include "library/engines/cpu/pruning/drift.h"
#include "library/engines/cpu/pruning/groups.h"
#include "library/engines/cpu/pruning/neighbors.h"
#include "library/engines/shared/cluster_sums.h"

/* The three of a list's lower bounds that every row reads: to the nearest other center, beyond a
 * few neighbors, and beyond the most that a row may meet. Rows that need only a few queue apart. */
typedef struct glc_gaps {
    float nearest, few, most;
} glc_gaps;

/* What the threads share. They write only their own rows' labels and drift limits, and the sums. */
typedef struct glc_bounds {
    const glc_rows *rows;
    size_t k;
    int32_t *labels;
    float *limit;
    glc_cluster_sums *sums;
    glc_filter filter;
    glc_drift drift;
    int32_t *every_center;           /* 0 to k - 1 */
    bool tightens;                   /* otherwise a failed row skips the neighbors */
    glc_center_neighbors *neighbors; /* NULL where tightening could never pay */
    glc_gaps *gaps;                  /* for each center, beside the lists */
    float stale; /* no two centers have come closer by more since the lists were made */
    glc_group_bounds *groups; /* NULL where they would not pay */
    size_t group_batch;       /* the rows that they take at once */
    bool first;               /* no assignment has been made */
} glc_bounds;

typedef struct glc_worker glc_worker;

typedef struct glc_bounds_counts {
    uint64_t failed, moved; /* rows */
    uint64_t spared;        /* centers that failed rows were not measured against */
} glc_bounds_counts;

/* For free(). NULL means GLC_ERR_MEMORY. */
glc_worker *glc_worker_create(glc_context *ctx, const glc_bounds *bounds, unsigned thread);

/* Lends its working memory between assignments. */
const glc_strip *glc_worker_strip(const glc_worker *worker);

/* Rows that were taken are labeled by the time of the finish. */
void glc_worker_check_bounds(glc_worker *worker, size_t first, size_t count);
glc_bounds_counts glc_worker_finish(glc_worker *worker);

#endif
