/* Rows beyond the compute engine's memory. A *head* of them stays on the GPU, and the *tail* passes
 * through a *window*, a block at a time. Both are ordinary compute points.
 *
 * The budget goes first to the window, then to the centers' tables, which do not stream, and to
 * spare room for soft methods. The head takes the rest. The host keeps the tail's drift limits and
 * exact sums, and sends only the rows in doubt.
 *
 * The other engines need no such layer: raster swaps its own tiles, and cpu reads rows in place. */
#ifndef GLC_ENGINES_BLOCKS_BLOCKS_H
#define GLC_ENGINES_BLOCKS_BLOCKS_H

#include "library/engines/engine.h"

typedef struct glc_blocks {
    glc_points base;
    size_t k;         /* the clusters that room was left for */
    glc_points *head; /* NULL if no row stays */
    /* Between passes it is full, and whatever is made from it then serves every block. */
    glc_points *window;
    glc_rows head_rows, tail_rows, window_rows;
    struct glc_feed *feed;
} glc_blocks;

extern const glc_engine_ops glc_blocks_engine, glc_unchecked_blocks_engine;

/* NULL unless the points are streamed. */
static inline glc_blocks *glc_blocks_of(glc_points *points) {
    return points && points->engine == &glc_blocks_engine ? (glc_blocks *)points : NULL;
}

/* glc_points_open(), for callers that can do with this layer. It is used only where the rows and a
 * fit of k clusters would exceed the budget. */
glc_status glc_blocks_open(glc_context *ctx, const glc_engine_ops *engine, const glc_rows *rows,
                           size_t k, glc_points **out);

/* Passes the tail through the window, in order. At each visit the window has a block's rows and
 * weights, window->rows describes them, and `first` is their place among all the rows. */
glc_status glc_blocks_each(glc_blocks *blocks, glc_status (*visit)(void *user, size_t first),
                           void *user);

#endif
