/* Rechecks of searches among rows: the nearest of another group, and all within a limit. */
#include "library/engines/recheck/recheck.h"

#include <stdlib.h>

enum { TILE_PAIRS = GLC_NEAR_TILE * GLC_NEAR_TILE, LEAST_TILE_PAIRS = 4 };

static const glc_field_ops *field_ops(const glc_field *field) {
    return field->points->engine->unchecked->field;
}

static glc_status create_field(const glc_field *plan, glc_field **out) {
    return field_ops(plan)->create(plan, out);
}

static void destroy_field(glc_field *field) {
    if (field) field_ops(field)->destroy(field);
}

static void rewrite(glc_field *field, size_t place) {
    field_ops(field)->rewrite(field, place);
}

/* NaN for a place that may not be the asker's partner. */
static float key_at(const glc_field *field, const glc_askers *askers, size_t a, size_t place) {
    const glc_rows *rows = field->points->rows;
    const glc_tag asker = askers->tags[a];
    if (place >= rows->n) return NAN;
    const glc_tag other = field->tags[place];
    if (other.group == asker.group || other.group == GLC_NOBODY) return NAN;
    const float dist2 = glc_row_distance(rows, place, askers->x + a * rows->d);
    return field->weighs ? dist2 * glc_reciprocal(asker.lightness + other.lightness) : dist2;
}

static float key_in(uint64_t bid) {
    const uint32_t bits = (uint32_t)(bid >> 32);
    float key = 0;
    memcpy(&key, &bits, sizeof key);
    return key;
}

static bool is_beaten(const glc_recheck *r, const glc_field *field, const glc_askers *askers,
                      size_t a) {
    for (size_t place = 0; place < r->rows->n; place++) {
        const float key = key_at(field, askers, a, place);
        if (!isnan(key) && !glc_recheck_at_most(r, key_in(askers->bids[a]), key)) return true;
    }
    return false;
}

/* Every bid must be true, and a sample of them the best. */
static glc_status ask(glc_field *field, const glc_askers *askers) {
    const glc_rows *rows = field->points->rows;
    glc_recheck r = glc_recheck_begin(field->points->ctx, rows, GLC_ANSWER_NEIGHBORS);
    GLC_TRY(field_ops(field)->ask(field, askers));
    const double steps = (double)rows->n * glc_distance_steps(rows);
    if (!glc_recheck_due(&r, (double)askers->count * steps, 0)) return GLC_OK;
    size_t wrong = 0;
    for (size_t a = 0; a < askers->count; a++) {
        const uint64_t bid = askers->bids[a];
        wrong += bid != UINT64_MAX &&
                 !glc_recheck_same(&r, key_in(bid), key_at(field, askers, a, (uint32_t)bid));
    }
    const glc_sample sample = glc_recheck_sample(&r, askers->count, 1, steps);
    GLC_TRY(glc_recheck_judge(&r, wrong, askers->count, "neighbors"));
#pragma omp parallel for num_threads(sample.threads) reduction(+ : wrong)
    for (size_t s = 0; s < sample.count; s++)
        wrong += is_beaten(&r, field, askers, glc_sample_at(&sample, s));
    return glc_recheck_judge(&r, wrong, sample.count, "neighbors");
}

const glc_field_ops glc_rechecked_raster_field_ops = {create_field, destroy_field, NULL, ask};
const glc_field_ops glc_rechecked_compute_field_ops = {create_field, destroy_field, rewrite, ask};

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
