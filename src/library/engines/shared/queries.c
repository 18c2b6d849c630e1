/* The questions that need no fit, answered from sweeps. */
#include "library/engines/shared/host.h"

#include <string.h>

static void copy_labels(void *user, const glc_block *block) {
    memcpy((int32_t *)user + block->first, block->labels, block->count * sizeof *block->labels);
}

glc_status glc_host_nearest(glc_points *points, const float *centers, size_t k, int32_t *labels) {
    glc_sweep sweep = {.centers = centers, .k = k, .visit = copy_labels};
    sweep.user = labels;
    return ((glc_host_points *)points)->nearest(points, &sweep);
}
