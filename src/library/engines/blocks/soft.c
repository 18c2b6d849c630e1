/* Fuzzy c-means and mixtures over blocks. Their sums simply add: the head's, and then each
 * block's. Every row has a share in every cluster, so no block is ever spared. */
#include "library/engines/soft.h"
#include "library/engines/blocks/feed.h"
#include "library/engines/fuzzy.h"
#include "library/engines/mixer.h"

#include <stdlib.h>

typedef struct blocks_fuzzy {
    glc_fuzzy base;
    glc_fuzzy *head, *window;
    const float *clusters; /* this and the next, during a pass */
    double *sums;
} blocks_fuzzy;

typedef struct blocks_mixer {
    glc_mixer base;
    glc_mixer *head, *window;
    const glc_expectation *pass;
} blocks_mixer;

/* Batches grow to fill the memory that they find, so half of it is hidden while the window's are
 * made. Returns the bytes to give back. */
static size_t save_room_for_head(const glc_blocks *blocks) {
    glc_gl *gl = blocks->base.ctx->gl;
    const size_t bytes = blocks->head ? glc_gl_available(gl) / 2 : 0;
    return glc_gl_reserve(gl, bytes) == GLC_OK ? bytes : 0;
}

static glc_status create_fuzzy(glc_points *points, const glc_fuzzy_plan *plan, glc_fuzzy **out) {
    const glc_blocks *blocks = (glc_blocks *)points;
    blocks_fuzzy *fuzzy = glc_alloc(points->ctx, 1, sizeof *fuzzy);
    if (!fuzzy) return GLC_ERR_MEMORY;
    *out = &fuzzy->base;
    fuzzy->base = (glc_fuzzy){points, *plan};
    const size_t saved = save_room_for_head(blocks);
    const glc_status status = glc_compute_fuzzy_ops.create(blocks->window, plan, &fuzzy->window);
    glc_gl_unreserve(points->ctx->gl, saved);
    GLC_TRY(status);
    return blocks->head ? glc_compute_fuzzy_ops.create(blocks->head, plan, &fuzzy->head) : GLC_OK;
}

static void destroy_fuzzy(glc_fuzzy *base) {
    blocks_fuzzy *fuzzy = (blocks_fuzzy *)base;
    if (!fuzzy) return;
    glc_compute_fuzzy_ops.destroy(fuzzy->head);
    glc_compute_fuzzy_ops.destroy(fuzzy->window);
    free(fuzzy);
}

static glc_status add_block(void *user, size_t first) {
    (void)first;
    const blocks_fuzzy *fuzzy = user;
    return glc_compute_fuzzy_ops.add(fuzzy->window, fuzzy->clusters, fuzzy->sums);
}

static glc_status add(glc_fuzzy *base, const float *clusters, double *sums) {
    blocks_fuzzy *fuzzy = (blocks_fuzzy *)base;
    if (fuzzy->head) GLC_TRY(glc_compute_fuzzy_ops.add(fuzzy->head, clusters, sums));
    fuzzy->clusters = clusters;
    fuzzy->sums = sums;
    return glc_blocks_each((glc_blocks *)base->points, add_block, fuzzy);
}

const glc_fuzzy_ops glc_blocks_fuzzy_ops = {create_fuzzy, destroy_fuzzy, add};

static glc_status create_mixer(glc_mixer shape, glc_mixer **out) {
    const glc_blocks *blocks = (glc_blocks *)shape.points;
    glc_context *ctx = shape.points->ctx;
    blocks_mixer *mixer = glc_alloc(ctx, 1, sizeof *mixer);
    if (!mixer) return GLC_ERR_MEMORY;
    *out = &mixer->base;
    mixer->base = shape;
    shape.points = blocks->window;
    const size_t saved = save_room_for_head(blocks);
    const glc_status status = glc_compute_mixer_ops.create(shape, &mixer->window);
    glc_gl_unreserve(ctx->gl, saved);
    GLC_TRY(status);
    shape.points = blocks->head;
    return blocks->head ? glc_compute_mixer_ops.create(shape, &mixer->head) : GLC_OK;
}

static void destroy_mixer(glc_mixer *base) {
    blocks_mixer *mixer = (blocks_mixer *)base;
    if (!mixer) return;
    glc_compute_mixer_ops.destroy(mixer->head);
    glc_compute_mixer_ops.destroy(mixer->window);
    free(mixer);
}

static glc_status expect_block(void *user, size_t first) {
    const blocks_mixer *mixer = user;
    glc_expectation part = *mixer->pass;
    if (part.labels) part.labels += first;
    if (part.shares) part.shares += first * mixer->base.k;
    return glc_compute_mixer_ops.expect(mixer->window, &part);
}

static glc_status expect(glc_mixer *base, const glc_expectation *pass) {
    blocks_mixer *mixer = (blocks_mixer *)base;
    if (mixer->head) GLC_TRY(glc_compute_mixer_ops.expect(mixer->head, pass));
    mixer->pass = pass;
    return glc_blocks_each((glc_blocks *)base->points, expect_block, mixer);
}

const glc_mixer_ops glc_blocks_mixer_ops = {create_mixer, destroy_mixer, expect, NULL};
