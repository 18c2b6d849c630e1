/* Each center's nearest centers. A row within r of its center a is at least |a - j| - r from center
 * j, so only centers within 2 r of a can take it (Newling and Fleuret's Exponion, 2016). */
#ifndef GLC_ENGINES_CPU_PRUNING_NEIGHBORS_H
#define GLC_ENGINES_CPU_PRUNING_NEIGHBORS_H

#include "library/engines/cpu/pruning/filter.h"

enum { GLC_NEIGHBORS = 4 * GLC_PATCH_CENTERS };

/* Nearest first, the center itself among them. floor[i] holds for center[i] and for all later ones,
 * listed or not; it is infinite where none is left. */
typedef struct glc_neighbors {
    float floor[GLC_NEIGHBORS + 1];
    int32_t center[GLC_NEIGHBORS + 1];
} glc_neighbors;

/* Fills the lists of up to GLC_STRIP_ROWS centers from `first`, using the strip's memory. */
void glc_neighbors_find(const glc_filter *filter, size_t first, const glc_strip *strip,
                        glc_neighbors *lists);

#endif
