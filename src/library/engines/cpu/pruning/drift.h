/* How far the centers have moved, and what that leaves of each row's lead.
 *
 * A row's *lead* is a lower bound on its gap (filter.h) to every other center. When its own center
 * moves by s and no other by more than t, the triangle inequality takes at most (1 + p) s + t from
 * it (Hamerly, 2010). Each cluster has a *clock* that adds up those losses, and each row keeps one
 * float, its *expiry*: the clock when it was measured, plus its lead. Until the clock passes that,
 * the row keeps its label, and nothing of it is written, nor are its coordinates read.
 *
 * Clocks are rounded up and expiries down, by 4 u, which outweighs the three roundings in each. */
#ifndef GLC_ENGINES_CPU_PRUNING_DRIFT_H
#define GLC_ENGINES_CPU_PRUNING_DRIFT_H

#include "library/engines/cpu/pruning/filter.h"

typedef struct glc_mover {
    float step;
    int32_t center;
} glc_mover;

typedef struct glc_drift {
    size_t k;
    float *step;  /* each center's last move, as a ceiling */
    float *clock; /* above zero, so an expiry of 0 has always passed; clock[-1] is for no cluster */
    float *before;     /* the clocks before the last move */
    glc_mover *movers; /* longest step first */
    int32_t *order;    /* their centers alone */
} glc_drift;

static inline float glc_expiry(float clock, float lead) {
    return (clock + lead) * (1 - 0x1p-22F);
}

/* Destroy the drift even if this fails. */
glc_status glc_drift_create(glc_context *ctx, size_t k, glc_drift *drift);
void glc_drift_destroy(glc_drift *drift);

/* Once the steps are set: ranks the movers, and advances the clocks. */
void glc_drift_advance(glc_drift *drift);

#endif
