/* The engine's part in k-medoids: what the loss would be if a candidate row replaced each medoid.
 *
 * A row's *cost* at a medoid is weight x distance in whole units. The unit is so small that the
 * present loss is about 2^29 of them. Costs and their sums stop at GLC_COST_LIMIT, since a swap
 * that gets there is lost anyway. So every sum is a 32-bit integer, the same in any order.
 * shaders/compute/price_swaps.comp is this file's twin.
 *
 * The conventions of engine.h hold here too. */
#ifndef GLC_ENGINES_SWAPS_H
#define GLC_ENGINES_SWAPS_H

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

/* Where a row stands among the medoids. */
typedef struct glc_standing {
    float factor;
    uint32_t medoid;       /* the nearest, below k */
    uint32_t cost, backup; /* there, and at the second nearest */
} glc_standing;

/* Adds a row's share to a candidate's prices: to `joined`, the loss if the candidate merely joined
 * the medoids, and to `removal`, what it would add to that if the row's own medoid then left. */
static inline void glc_price_row(const glc_standing *row, float distance, uint32_t *joined,
                                 uint32_t *removal) {
    const uint32_t offered = glc_cost(row->factor, distance);
    const uint32_t kept = glc_cost_min(offered, row->cost);
    *joined += kept; /* at most the present loss */
    *removal = glc_cost_add(*removal, glc_cost_min(offered, row->backup) - kept);
}

/* Each engine's own struct begins with this one. */
typedef struct glc_pricer {
    glc_points *points;
    size_t k;
    bool precomputed;               /* row i holds its distance to every row */
    size_t least_batch, most_batch; /* the candidates that keep the engine busy, and that fit */
    const glc_standing *standings;  /* n, the caller's */
} glc_pricer;

/* Prices are k + 1 lines with a place for each candidate: each medoid's removal, then `joined`. */
static inline size_t glc_price_pitch(size_t candidates) {
    return glc_div_up(candidates, 32) * 32;
}

typedef struct glc_pricer_ops {
    /* `plan` has all but the batch sizes. */
    glc_status (*create)(const glc_pricer *plan, glc_pricer **out);
    void (*destroy)(glc_pricer *pricer);
    /* Takes note that the standings have changed. NULL where they are read in place. */
    glc_status (*refresh)(glc_pricer *pricer);
    /* The candidates are rows `first` to `first + count - 1`. */
    glc_status (*price)(glc_pricer *pricer, size_t first, size_t count, uint32_t *prices);
} glc_pricer_ops;

extern const glc_pricer_ops glc_host_pricer_ops; /* for cpu and raster */
extern const glc_pricer_ops glc_compute_pricer_ops;

#endif
