/* A map's grid: which nodes touch, and how a Gaussian spreads values over it. */
#ifndef GLC_METHODS_SOM_GRID_H
#define GLC_METHODS_SOM_GRID_H

#include "library/core/context.h"

typedef struct glc_grid {
    size_t columns, rows;
    bool hexagonal;
} glc_grid;

static inline size_t glc_grid_nodes(const glc_grid *grid) {
    return grid->columns * grid->rows;
}

/* A node does not touch itself. */
bool glc_grid_touch(const glc_grid *grid, size_t a, size_t b);

/* Lists the nodes that touch `node`, and returns their count. */
size_t glc_grid_neighbors(const glc_grid *grid, size_t node, size_t neighbors[static 8]);

/* Replaces each node's `depth` values by the sum of all nodes', each times
 * exp(-(their distance on the grid / width)^2 / 2). */
glc_status glc_grid_smooth(glc_context *ctx, const glc_grid *grid, double width, size_t depth,
                           double *values);

#endif
