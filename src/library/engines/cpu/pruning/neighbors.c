#include "library/engines/cpu/pruning/neighbors.h"

/* An insertion sort that keeps only the head. `dist2` has a pitch of GLC_STRIP_ROWS. */
static void keep_nearest(const float *dist2, size_t k, float slack, glc_center_neighbors *list) {
    for (size_t i = 0; i <= GLC_CENTER_NEIGHBORS; i++) list->lower[i] = INFINITY;
    for (size_t center = 0; center < k; center++) {
        const float offered = dist2[center * GLC_STRIP_ROWS];
        if (offered >= list->lower[GLC_CENTER_NEIGHBORS]) continue;
        size_t at = glc_min(center, GLC_CENTER_NEIGHBORS);
        for (; at > 0 && list->lower[at - 1] > offered; at--) {
            list->lower[at] = list->lower[at - 1];
            list->center[at] = list->center[at - 1];
        }
        list->lower[at] = offered;
        list->center[at] = (int32_t)center;
    }
    for (size_t i = 0; i <= GLC_CENTER_NEIGHBORS; i++)
        list->lower[i] = glc_lower_bound(list->lower[i], slack);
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
