/* Soft sums over blocks simply add: the head's, and then each block's. Every row has a share in
 * every component, so no block is ever spared. */
#include "library/engines/soft.h"
#include "library/engines/blocks/feed.h"

#include <stdlib.h>

typedef struct blocks_soft {
    glc_soft base;
    glc_soft *head, *window;
    const glc_soft_query *query; /* during a pass */
} blocks_soft;

static glc_status create(glc_points *points, const glc_soft_plan *plan, glc_soft **out) {
    const glc_blocks *blocks = (glc_blocks *)points;
    blocks_soft *soft = glc_alloc(points->ctx, 1, sizeof *soft);
    if (!soft) return GLC_ERR_MEMORY;
    *out = &soft->base;
    soft->base = (glc_soft){points, *plan};
    /* Batches grow to fill the memory that they find, so the head's half is hidden meanwhile. */
    glc_gl *gl = points->ctx->gl;
    const size_t hidden = blocks->head ? glc_gl_available(gl) / 2 : 0;
    GLC_TRY(glc_gl_reserve(gl, hidden));
    const glc_status status = glc_compute_soft_ops.create(blocks->window, plan, &soft->window);
    glc_gl_unreserve(gl, hidden);
    GLC_TRY(status);
    return blocks->head ? glc_compute_soft_ops.create(blocks->head, plan, &soft->head) : GLC_OK;
}

static void destroy(glc_soft *base) {
    blocks_soft *soft = (blocks_soft *)base;
    if (!soft) return;
    glc_compute_soft_ops.destroy(soft->head);
    glc_compute_soft_ops.destroy(soft->window);
    free(soft);
}

static glc_status run_block(void *user, size_t first) {
    const blocks_soft *soft = user;
    glc_soft_query part = *soft->query;
    if (part.labels) part.labels += first;
    if (part.memberships) part.memberships += first * soft->base.plan.k;
    if (part.partial) part.partial->origin = first;
    return glc_compute_soft_ops.run(soft->window, &part);
}

static glc_status run(glc_soft *base, const glc_soft_query *query) {
    blocks_soft *soft = (blocks_soft *)base;
    if (soft->head) GLC_TRY(glc_compute_soft_ops.run(soft->head, query));
    soft->query = query;
    return glc_blocks_each((glc_blocks *)base->points, run_block, soft);
}

const glc_soft_ops glc_blocks_soft_ops = {create, destroy, run, NULL};
