/* What the loss would be if a candidate row replaced each medoid. host.c sums that from the
 * engine's distances. compute.c has a shader for it, since reading them all back would take longer
 * than the whole search.
 *
 * A row's *cost* at a medoid is weight x distance in whole units. The unit is so small that the
 * present loss is about 2^29 of them. Costs and their sums stop at GLC_COST_LIMIT, since a swap
 * that gets there is lost anyway. So every sum is a 32-bit integer, the same in any order.
 * shaders/kmedoids/swap_costs.comp is this file's twin. */
#ifndef GLC_METHODS_KMEDOIDS_SWAP_COSTS_H
#define GLC_METHODS_KMEDOIDS_SWAP_COSTS_H

#include "library/core/distance/rule.h"
#include "library/engines/engine.h"

#define GLC_COST_LIMIT 0x60000000U

/* `factor` is the row's weight over the unit. */
static inline uint32_t glc_cost(float factor, float distance) {
    const float cost = factor * distance;
    return (uint32_t)(int32_t)(cost < (float)GLC_COST_LIMIT ? cost : (float)GLC_COST_LIMIT);
}

static inline uint32_t glc_cost_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t glc_cost_add(uint32_t a, uint32_t b) {
    return glc_cost_min(a + b, GLC_COST_LIMIT);
}

/* A row's costs at the present medoids. */
typedef struct glc_row_cost {
    float factor;
    uint32_t medoid;            /* the nearest, below k */
    uint32_t cost, second_cost; /* there, and at the second nearest */
} glc_row_cost;

/* Adds a row's share to a candidate's sums: to `joined`, the loss if the candidate merely joined
 * the medoids, and to `removal`, what it would add to that if the row's own medoid then left. */
static inline void glc_add_swap_cost(const glc_row_cost *row, float distance, uint32_t *joined,
                                     uint32_t *removal) {
    const uint32_t offered = glc_cost(row->factor, distance);
    const uint32_t kept = glc_cost_min(offered, row->cost);
    *joined += kept; /* at most the present loss */
    *removal = glc_cost_add(*removal, glc_cost_min(offered, row->second_cost) - kept);
}

/* Each implementation's own struct begins with this one. */
typedef struct glc_swap_costs {
    glc_points *points;
    size_t k;
    bool precomputed;               /* row i holds its distance to every row */
    size_t least_batch, most_batch; /* the candidates that keep the engine busy, and that fit */
    const glc_row_cost *rows;       /* n, the caller's */
} glc_swap_costs;

/* A table of sums has k + 1 lines with a place for each candidate: each medoid's removal, then
 * `joined`. */
static inline size_t glc_cost_pitch(size_t candidates) {
    return glc_div_up(candidates, 32) * 32;
}

typedef struct glc_swap_cost_ops {
    /* `plan` has all but the batch sizes. */
    glc_status (*create)(const glc_swap_costs *plan, glc_swap_costs **out);
    void (*destroy)(glc_swap_costs *costs);
    /* Takes note that the rows' costs have changed. NULL where they are read in place. */
    glc_status (*refresh)(glc_swap_costs *costs);
    /* The candidates are rows `first` to `first + count - 1`. */
    glc_status (*sum)(glc_swap_costs *costs, size_t first, size_t count, uint32_t *table);
} glc_swap_cost_ops;

extern const glc_swap_cost_ops glc_host_swap_cost_ops; /* for cpu and raster */
extern const glc_swap_cost_ops glc_compute_swap_cost_ops;

#endif
