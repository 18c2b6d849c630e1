/* How the tail's rows reach the window: the host packs a block into one of the ring's slots
 * while the GPU works on those before it. */
#ifndef GLC_ENGINES_BLOCKS_FEED_H
#define GLC_ENGINES_BLOCKS_FEED_H

#include "library/engines/blocks/blocks.h"
#include "library/engines/compute/compute.h"
#include "library/engines/seeder.h"
#include "library/gl/ring.h"

typedef struct glc_feed {
    glc_gl *gl;
    size_t capacity; /* rows in a full block */
    size_t pitch;    /* floats in a padded row */
    glc_ring ring;
    size_t reserved_bytes;   /* for the ring, where the budget is the host's memory */
    glc_buffer other_points; /* by turns the window's, so that no copy waits for the last pass */
} glc_feed;

/* A slot's parts. */
typedef struct glc_slot {
    float *rows;
    int32_t *labels;
    float *values; /* weights on the way up, or drift limits on the way down */
} glc_slot;

/* For blocks whose window is open. Destroy it after a failure too. */
glc_status glc_feed_create(glc_blocks *blocks);
void glc_feed_destroy(glc_feed *feed);

glc_slot glc_feed_slot(const glc_feed *feed, size_t slot);

/* Copies `count` rows of the tail to their place in a slot. */
void glc_feed_pack(const glc_blocks *blocks, size_t first, size_t count, float *to);

/* Queues a slot's first `count` rows as the window's. */
void glc_feed_send(glc_blocks *blocks, const glc_slot *staged, size_t count);

/* Ends a pass: waits for every slot, and makes the window full again. Returns `status`, or the
 * first error after that. */
glc_status glc_feed_finish(glc_blocks *blocks, glc_status status);

/* Some of the rows, with the ranges of all. */
static inline glc_rows glc_rows_part(const glc_rows *rows, size_t first, size_t count) {
    glc_rows part = *rows;
    part.x = glc_row(rows, first);
    part.weights = rows->weights ? rows->weights + first : NULL;
    part.n = count;
    return part;
}

#endif
