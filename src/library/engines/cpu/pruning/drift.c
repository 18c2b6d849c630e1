#include "library/engines/cpu/pruning/drift.h"

#include <stdlib.h>

glc_status glc_drift_create(glc_context *ctx, size_t k, glc_drift *drift) {
    *drift = (glc_drift){.k = k, .step = glc_alloc(ctx, 2 * k + 1, sizeof(float))};
    if (!drift->step) return GLC_ERR_MEMORY;
    drift->total = drift->step + k + 1;
    for (ptrdiff_t c = -1; c < (ptrdiff_t)k; c++) drift->total[c] = 0x1p-100F;
    return GLC_OK;
}

void glc_drift_destroy(glc_drift *drift) {
    free(drift->step);
}

void glc_drift_advance(glc_drift *drift) {
    float runner_up = 0;
    drift->longest = 0;
    for (size_t c = 0; c < drift->k; c++) {
        runner_up = fmaxf(runner_up, fminf(drift->longest, drift->step[c]));
        drift->longest = fmaxf(drift->longest, drift->step[c]);
    }
    for (size_t c = 0; c < drift->k; c++) {
        const float others = drift->step[c] == drift->longest ? runner_up : drift->longest;
        drift->total[c] = (drift->total[c] + drift->step[c] + others) * (1 + 0x1p-22F);
    }
}
