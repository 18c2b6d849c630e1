/* A tile of the distance matrix that stays on the GPU, for a later pass to reduce: the dist2 of
 * every row of one chunk to a run of consecutive rows. */
#ifndef GLC_ENGINES_COMPUTE_PAIR_TILE_H
#define GLC_ENGINES_COMPUTE_PAIR_TILE_H

#include "library/engines/compute/compute.h"

typedef struct glc_pair_tile {
    const glc_compute *compute;
    size_t pitch; /* the longest run; a multiple of four */
    size_t count; /* rows in the run */
    GLuint program;
    glc_buffer run;
    glc_buffer dist2; /* float [row in the chunk][pitch] */
} glc_pair_tile;

/* For runs of `wanted` rows, or as many as the device's limits allow. Free it after a failure too.
 */
glc_status glc_pair_tile_create(const glc_compute *compute, size_t wanted, glc_pair_tile *tile);
void glc_pair_tile_free(glc_pair_tile *tile);

glc_status glc_pair_tile_set_run(glc_pair_tile *tile, size_t first, size_t count);

/* Fills `dist2`, and ends with a barrier. It changes the program in use and the bindings. */
void glc_pair_tile_measure(const glc_pair_tile *tile, const glc_chunk *chunk);

#endif
