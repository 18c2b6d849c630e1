#include "library/engines/shared/hybrid.h"

#include "library/core/store.h"
#include "library/engines/seeder.h"
#include "library/os/os.h"

#include <stdlib.h>

static void hand_over(const glc_points *points, const glc_sweep *sweep, const int32_t *labels) {
    const size_t n = points->rows->n;
    /* Blocks are small enough that a few wide rows still reach every thread. */
    const size_t step = glc_min(glc_div_up(n, points->ctx->threads), GLC_MAX_SEGMENT_ROWS);
#pragma omp parallel for num_threads(glc_threads_for(points->ctx, n * points->rows->d))
    for (size_t first = 0; first < n; first += step)
        sweep->visit(sweep->user, &(glc_block){first, glc_min(step, n - first), glc_thread_index(),
                                               .labels = labels + first});
}

static glc_status nearest(glc_points *points, glc_sweep *sweep) {
    glc_points *device = ((glc_hybrid *)points)->device;
    int32_t *labels = glc_store_alloc(points->ctx, points->rows->n, sizeof *labels);
    if (!labels) return GLC_ERR_MEMORY;
    const double begun = glc_now();
    const glc_status status = device->engine->nearest(device, sweep->centers, sweep->k, labels);
    sweep->measure_seconds = glc_now() - begun;
    if (status == GLC_OK) hand_over(points, sweep, labels);
    glc_store_free(labels);
    return status;
}

glc_hybrid glc_hybrid_over(glc_points *device) {
    static const glc_engine_ops fits_only = {.name = "compute", .fit = &glc_host_fit_ops};
    return (glc_hybrid){{{&fits_only, device->ctx, device->rows}, .nearest = nearest}, device};
}
