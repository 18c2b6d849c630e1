/* Distances of streamed rows: the head answers for its rows, and the window for each block's. */
#include "library/engines/compute/distances.h"

#include "library/engines/blocks/blocks.h"

typedef struct streamed_query {
    const glc_blocks *blocks;
    const glc_distance_query *query;
} streamed_query;

static glc_status reduce_block(void *user, size_t first) {
    const streamed_query *s = user;
    return glc_compute_reduce_distances(s->blocks->window, first, s->query);
}

static glc_status reduce(glc_points *points, const glc_distance_query *query) {
    glc_blocks *blocks = (glc_blocks *)points;
    if (blocks->head) GLC_TRY(glc_compute_reduce_distances(blocks->head, 0, query));
    return glc_blocks_each(blocks, reduce_block, &(streamed_query){blocks, query});
}

const glc_distance_ops glc_blocks_distance_ops = {.reduce = reduce};
