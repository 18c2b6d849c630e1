/* Each center's nearest centers. A row within r of its center a is at least |a - j| - r from center
 * j, so only centers within 2 r of a can take it (Newling and Fleuret's Exponion, 2016). */
#ifndef GLC_ENGINES_CPU_PRUNING_NEIGHBORS_H
#define GLC_ENGINES_CPU_PRUNING_NEIGHBORS_H

#include "library/engines/cpu/pruning/filter.h"

enum { GLC_CENTER_NEIGHBORS = 16 * GLC_PATCH_CENTERS };

/* Nearest first, the center itself among them. lower[i] holds for center[i] and for all later ones,
 * listed or not; it is infinite where none is left. */
typedef struct glc_center_neighbors {
    float lower[GLC_CENTER_NEIGHBORS + 1];
    int32_t center[GLC_CENTER_NEIGHBORS + 1];
} glc_center_neighbors;

/* Fills the lists of up to GLC_STRIP_ROWS centers from `first`, using the strip's memory. */
void glc_center_neighbors_find(const glc_filter *filter, size_t first, const glc_strip *strip,
                               glc_center_neighbors *lists);

#endif
