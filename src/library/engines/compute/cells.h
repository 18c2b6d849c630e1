/* Assignment for rows of up to four dimensions. A grid covers the rows, each cell lists the few
 * centers that can be nearest anywhere in it, and a row is measured against its cell's list alone.
 * Nothing is remembered about a row. See docs/internals/pruning.md; shaders/compute/cells.glsl is
 * its twin.
 */
#ifndef GLC_ENGINES_COMPUTE_CELLS_H
#define GLC_ENGINES_COMPUTE_CELLS_H

#include "library/engines/compute/lists.h"

typedef struct glc_cells {
    bool on;
    const glc_compute *compute;
    size_t k;
    int side_bits, block_bits; /* of the cells along one axis of the grid, and of a block */
    size_t part_rows;          /* that one submission may measure against all centers */
    GLuint list, assign;
    glc_buffer grid;
    size_t assignments;
} glc_cells;

/* For k centers in one page. Leaves `on` false if cells are not allowed, would not pay or do not
 * fit the memory. Destroy them after a failure too. */
glc_status glc_cells_create(const glc_compute *compute, size_t k, glc_cells *cells);
void glc_cells_destroy(glc_cells *cells);

/* Labels the rows, and lists those that moved. The lists' parts are of `part_rows`. */
void glc_cells_assign(glc_cells *cells, const glc_lists *lists, const glc_buffer *centers);

/* Clears `on` if the lists of the last assignment were too long to pay. */
glc_status glc_cells_review(glc_cells *cells);

#endif
