#include "library/engines/cpu/pruning/drift.h"

#include <stdlib.h>

glc_status glc_drift_create(glc_context *ctx, size_t k, glc_drift *drift) {
    *drift = (glc_drift){.k = k,
                         .step = glc_alloc(ctx, 3 * k + 1, sizeof(float)),
                         .movers = glc_alloc(ctx, k, sizeof(glc_mover)),
                         .order = glc_alloc(ctx, k, sizeof(int32_t))};
    if (!drift->step || !drift->movers || !drift->order) return GLC_ERR_MEMORY;
    drift->before = drift->step + k;
    drift->total = drift->before + k + 1;
    for (ptrdiff_t c = -1; c < (ptrdiff_t)k; c++) drift->total[c] = 0x1p-100F;
    return GLC_OK;
}

void glc_drift_destroy(glc_drift *drift) {
    free(drift->step);
    free(drift->movers);
    free(drift->order);
}

static int longest_first(const void *a, const void *b) {
    const glc_mover *first = a;
    const glc_mover *second = b;
    if (first->step != second->step) return first->step > second->step ? -1 : 1;
    return first->center - second->center;
}

void glc_drift_advance(glc_drift *drift) {
    const size_t k = drift->k;
    glc_mover *movers = drift->movers;
    for (size_t c = 0; c < k; c++) movers[c] = (glc_mover){drift->step[c], (int32_t)c};
    qsort(movers, k, sizeof *movers, longest_first);
    const float runner_up = k > 1 ? movers[1].step : 0;
    for (size_t c = 0; c < k; c++) {
        drift->order[c] = movers[c].center;
        const float others = movers[0].center == (int32_t)c ? runner_up : movers[0].step;
        drift->before[c] = drift->total[c];
        drift->total[c] = (drift->total[c] + drift->step[c] + others) * (1 + 0x1p-22F);
    }
}
