/* Distances, from sweeps. */
#include "library/engines/distances.h"
#include "library/core/distance/metric.h"
#include "library/engines/shared/host.h"

#include <math.h>

typedef struct reaching {
    const glc_reach *reach;
    const float *weights; /* of the sweep's centers */
    glc_metric metric;
} reaching;

static void extend_reach(void *user, const glc_block *block) {
    const reaching *r = user;
    const float weight = r->weights[block->center];
    const float *restrict dist2 = block->dist2;
    float *restrict sum = r->reach->sum + block->first;
    float *restrict least = r->reach->least + block->first;
    float *restrict greatest = r->reach->greatest + block->first;
    const bool squared = glc_metric_is_squared(r->metric);
    for (size_t i = 0; i < block->count; i++) {
        sum[i] += weight * (squared ? sqrtf(dist2[i]) : dist2[i]);
        least[i] = dist2[i] < least[i] ? dist2[i] : least[i];
        greatest[i] = dist2[i] > greatest[i] ? dist2[i] : greatest[i];
    }
}

glc_status glc_host_reach(glc_points *points, const float *run, const float *weights, size_t count,
                          const glc_reach *reach) {
    enum { STEP = 12 }; /* whole patches for every kernel */
    for (size_t i = 0; i < points->rows->n; i++) {
        reach->sum[i] = reach->greatest[i] = 0;
        reach->least[i] = INFINITY;
    }
    for (size_t first = 0; first < count; first += STEP) {
        reaching r = {reach, weights + first, points->rows->metric};
        glc_sweep sweep = {.centers = run + first * points->rows->d,
                           .k = glc_min(STEP, count - first),
                           .visit = extend_reach,
                           .user = &r};
        GLC_TRY(((glc_host_points *)points)->distances(points, &sweep));
    }
    return GLC_OK;
}
