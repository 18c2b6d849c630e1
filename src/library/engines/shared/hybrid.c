#include "library/engines/shared/hybrid.h"

#include "library/core/store.h"
#include "library/os/os.h"

#include <stdlib.h>

static glc_status nearest(glc_points *points, glc_sweep *sweep) {
    glc_points *device = ((glc_hybrid *)points)->device;
    int32_t *labels = glc_store_alloc(points->ctx, points->rows->n, sizeof *labels);
    if (!labels) return GLC_ERR_MEMORY;
    const double begun = glc_now();
    const glc_status status = device->engine->nearest(device, sweep->centers, sweep->k, labels);
    sweep->measure_seconds = glc_now() - begun;
    if (status == GLC_OK) glc_sweep_labels(points, sweep, labels);
    glc_store_free(labels);
    return status;
}

glc_hybrid glc_hybrid_over(glc_points *device) {
    static const glc_engine_ops fits_only = {
        .name = "compute", .id = GLC_ENGINE_COMPUTE, .fit = &glc_host_fit_ops};
    return (glc_hybrid){{{&fits_only, device->ctx, device->rows}, .nearest = nearest}, device};
}
