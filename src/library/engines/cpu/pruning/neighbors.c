#include "library/engines/cpu/pruning/neighbors.h"

#include <string.h>

enum { ENTRIES = GLC_CENTER_NEIGHBORS + 1 };

/* An insertion sort that keeps only the head. The last list is offered first, since it is nearly in
 * order still. `dist2` has a pitch of GLC_STRIP_ROWS, and is used up. */
static void keep_nearest(float *dist2, size_t k, float slack, glc_center_neighbors *list) {
    int32_t before[ENTRIES];
    memcpy(before, list->center, sizeof before);
    for (size_t i = 0; i < ENTRIES; i++) list->lower[i] = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < ENTRIES + k; i++) {
        const size_t center = i < ENTRIES ? (size_t)before[i] : i - ENTRIES;
        const float offered = dist2[center * GLC_STRIP_ROWS];
        if (offered >= list->lower[ENTRIES - 1]) continue;
        dist2[center * GLC_STRIP_ROWS] = INFINITY;
        size_t at = glc_min(kept++, ENTRIES - 1);
        for (; at > 0 && list->lower[at - 1] > offered; at--) {
            list->lower[at] = list->lower[at - 1];
            list->center[at] = list->center[at - 1];
        }
        list->lower[at] = offered;
        list->center[at] = (int32_t)center;
    }
    for (size_t i = 0; i < ENTRIES; i++) list->lower[i] = glc_lower_bound(list->lower[i], slack);
}

void glc_center_neighbors_find(const glc_filter *filter, size_t first, const glc_strip *strip,
                               glc_center_neighbors *lists) {
    const glc_tile tile = {.x = filter->centers + first * filter->d,
                           .count = glc_min(GLC_STRIP_ROWS, filter->k - first),
                           .d = filter->d,
                           .stride = filter->d,
                           .centers = filter->centers,
                           .k = filter->k,
                           .scratch = strip->scratch};
    filter->kernels->distances(&tile, strip->scores, GLC_STRIP_ROWS);
    for (size_t i = 0; i < tile.count; i++)
        keep_nearest(strip->scores + i, filter->k, glc_rounding_slack(filter->d),
                     &lists[first + i]);
}
