/* How far the centers have drifted, and what that leaves of each row's margin.
 *
 * Hamerly (2010) keeps for each row an upper bound to its own center and a lower bound to all the
 * others. Their difference is the row's *margin*, and while it is positive the label stands. When
 * the row's center steps by s and no other by more than t, the triangle inequality takes at most
 * (1 + p) s + t from the margin (filter.h defines p).
 *
 * Taking that off would write every row in every iteration. So each cluster adds those losses up as
 * its *total drift*, and each row keeps one float, its *drift limit*: the total when it was
 * measured, plus its margin. Until the total passes that, the row is neither read nor written.
 *
 * Totals are rounded up and limits down, by 4 u, which outweighs the three roundings in each. */
#ifndef GLC_ENGINES_CPU_PRUNING_DRIFT_H
#define GLC_ENGINES_CPU_PRUNING_DRIFT_H

#include "library/engines/cpu/pruning/filter.h"

typedef struct glc_drift {
    size_t k;
    float *step;   /* each center's last move, as an upper bound */
    float *total;  /* above zero, so a limit of 0 has always passed; total[-1] is for no cluster */
    float longest; /* of the steps */
} glc_drift;

static inline float glc_drift_limit(float total, float margin) {
    return (total + margin) * (1 - 0x1p-22F);
}

/* Destroy the drift even if this fails. */
glc_status glc_drift_create(glc_context *ctx, size_t k, glc_drift *drift);
void glc_drift_destroy(glc_drift *drift);

/* Once the steps are set: advances the totals. */
void glc_drift_advance(glc_drift *drift);

#endif
