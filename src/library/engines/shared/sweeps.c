#include "library/engines/shared/sweeps.h"

#include "library/os/os.h"

#include <string.h>

void glc_sweep_labels(const glc_points *points, const glc_sweep *sweep, const int32_t *labels) {
    const size_t n = points->rows->n;
    /* Blocks are small enough that a few wide rows still reach every thread. */
    const size_t step = glc_min(n / points->ctx->threads + 1, GLC_MAX_SEGMENT_ROWS);
#pragma omp parallel for num_threads(glc_threads_for(points->ctx, n * points->rows->d))            \
    schedule(guided)
    for (size_t first = 0; first < n; first += step)
        sweep->visit(sweep->user, &(glc_block){first, glc_min(step, n - first), glc_thread_index(),
                                               .labels = labels + first});
}

static void copy_labels(void *user, const glc_block *block) {
    memcpy((int32_t *)user + block->first, block->labels, block->count * sizeof *block->labels);
}

glc_status glc_host_nearest(glc_points *points, const float *centers, size_t k, int32_t *labels) {
    glc_sweep sweep = {.centers = centers, .k = k, .visit = copy_labels};
    sweep.user = labels;
    return ((glc_host_points *)points)->nearest(points, &sweep);
}
