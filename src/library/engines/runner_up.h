/* Each row's second nearest center, by the rule: the same on every engine. */
#ifndef GLC_ENGINES_RUNNER_UP_H
#define GLC_ENGINES_RUNNER_UP_H

#include "library/engines/engine.h"

typedef struct glc_contest {
    const float *centers;
    size_t k;               /* at least 2 */
    const int32_t *winners; /* each row's nearest */
} glc_contest;

/* The nearest center but the winner, the lowest on ties. */
glc_status glc_host_runners_up(glc_points *points, const glc_contest *contest, int32_t *seconds);
glc_status glc_compute_runners_up(glc_points *points, const glc_contest *contest, int32_t *seconds);

#endif
