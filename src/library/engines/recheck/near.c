/* Rechecks of the pairs within a limit. */
#include "library/engines/distances.h"
#include "library/engines/recheck/recheck.h"

#include <stdlib.h>

enum { TILE_PAIRS = GLC_NEAR_TILE * GLC_NEAR_TILE, LEAST_TILE_PAIRS = 4 };

typedef struct checked_near {
    glc_near base;
    const glc_near_ops *ops;
    glc_near *inner;
} checked_near;

static glc_status create_near(const glc_near_ops *ops, const glc_near *wanted, glc_near **out) {
    checked_near *near = glc_alloc(wanted->ctx, 1, sizeof *near);
    if (!near) return GLC_ERR_MEMORY;
    *out = &near->base;
    near->ops = ops;
    GLC_TRY(ops->create(wanted, &near->inner));
    near->base = *near->inner;
    return GLC_OK;
}

static glc_status create_raster_near(const glc_near *wanted, glc_near **out) {
    return create_near(&glc_raster_near_ops, wanted, out);
}

static glc_status create_compute_near(const glc_near *wanted, glc_near **out) {
    return create_near(&glc_compute_near_ops, wanted, out);
}

static void destroy_near(glc_near *base) {
    checked_near *near = (checked_near *)base;
    if (near) near->ops->destroy(near->inner);
    free(near);
}

static size_t count_wrong_pairs(const glc_recheck *r, float limit, glc_tile_pair pair,
                                const glc_patch *patches, size_t found) {
    enum { SIDE = GLC_PATCH_SIDE };
    uint64_t bits[GLC_PATCHES_ACROSS][GLC_PATCHES_ACROSS] = {{0}};
    for (const glc_patch *p = patches; p < patches + found; p++)
        if (p->a / GLC_NEAR_TILE == pair.a && p->b / GLC_NEAR_TILE == pair.b)
            bits[p->a % GLC_NEAR_TILE / SIDE][p->b % GLC_NEAR_TILE / SIDE] |= p->bits;
    size_t wrong = 0;
    for (size_t i = 0; i < GLC_NEAR_TILE; i++)
        for (size_t j = 0; j < GLC_NEAR_TILE; j++) {
            const float dist2 =
                glc_row_distance(r->rows, (size_t)pair.a * GLC_NEAR_TILE + i,
                                 glc_row(r->rows, (size_t)pair.b * GLC_NEAR_TILE + j));
            const bool near = bits[i / SIDE][j / SIDE] >> (i % SIDE * SIDE + j % SIDE) & 1;
            wrong += near != (dist2 <= limit) && !glc_recheck_same(r, dist2, limit);
        }
    return wrong;
}

static glc_status find(glc_near *base, const glc_tile_pair *pairs, size_t count, glc_patch *patches,
                       size_t *found) {
    const checked_near *near = (checked_near *)base;
    glc_recheck r = glc_recheck_begin(base->ctx, base->rows, GLC_ANSWER_NEIGHBORS);
    GLC_TRY(near->ops->find(near->inner, pairs, count, patches, found));
    const double steps = TILE_PAIRS * glc_distance_steps(base->rows) + 2 * (double)*found;
    if (!glc_recheck_due(&r, (double)count * steps, 0)) return GLC_OK;
    const glc_sample sample = glc_recheck_sample(&r, count, LEAST_TILE_PAIRS, steps);
    size_t wrong = 0;
#pragma omp parallel for num_threads(sample.threads) reduction(+ : wrong)
    for (size_t s = 0; s < sample.count; s++)
        wrong +=
            count_wrong_pairs(&r, base->limit, pairs[glc_sample_at(&sample, s)], patches, *found);
    return glc_recheck_judge(&r, wrong, sample.count * TILE_PAIRS, "pairs of rows");
}

const glc_near_ops glc_rechecked_raster_near_ops = {create_raster_near, destroy_near, find};
const glc_near_ops glc_rechecked_compute_near_ops = {create_compute_near, destroy_near, find};
