/* Partially overlapping partitioning (Dash, Liu, Scheuermann and Tan 2003; on a GPU, Shalom and
 * Dash 2011), for few dimensions. Space is cut into cells that overlap by a distance delta, so any
 * pair nearer than delta shares one. Such pairs merge first; then delta grows. */
#ifndef GLC_METHODS_HAC_CELLS_H
#define GLC_METHODS_HAC_CELLS_H

#include "library/methods/hac/means.h"

enum { GLC_CELLS_MOST_COLUMNS = 3 };

typedef struct glc_cells {
    const glc_means *means;
    float delta2; /* delta squared */
    double margin;
    size_t buckets; /* cells are hashed, so empty ones cost nothing */
    uint32_t *heads, *next;
} glc_cells;

/* Free them after a failure too. */
glc_status glc_cells_init(glc_cells *cells, const glc_means *means, float delta2);
void glc_cells_free(glc_cells *cells);

/* Doubles delta. */
void glc_cells_widen(glc_cells *cells);

/* Remove a cluster before its mean changes. */
void glc_cells_add(glc_cells *cells, uint32_t cluster);
void glc_cells_remove(glc_cells *cells, uint32_t cluster);

/* The engine's answer if its key is below the delta2; otherwise the delta2, and GLC_NO_ROW. */
glc_neighbor glc_cells_nearest(const glc_cells *cells, uint32_t cluster);

#endif
