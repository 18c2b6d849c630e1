/* Seeding state on the host. A new center comes nearer to few rows, and only those cost an exact
 * addition. */
#include "library/engines/shared/seeder.h"

#include "library/core/store.h"
#include "library/engines/cpu/simd/kernels.h"
#include "library/engines/seeder.h"

#include <stdlib.h>
#include <string.h>

glc_status glc_host_seeder_create(glc_points *points, size_t size, glc_seeder **out) {
    glc_context *ctx = points->ctx;
    glc_host_seeder *seeder = glc_alloc(ctx, 1, size);
    if (!seeder) return GLC_ERR_MEMORY;
    *out = &seeder->base;
    const size_t segments = glc_div_up(points->rows->n, GLC_MAX_SEGMENT_ROWS);
    seeder->base = (glc_seeder){points, GLC_MAX_SEGMENT_ROWS, segments,
                                glc_store_alloc(ctx, segments, sizeof(glc_exact))};
    seeder->least = glc_store_alloc(ctx, points->rows->n, sizeof *seeder->least);
    seeder->gains = glc_alloc(ctx, ctx->threads, sizeof *seeder->gains);
    return seeder->base.potentials && seeder->least && seeder->gains ? GLC_OK : GLC_ERR_MEMORY;
}

static glc_status create(glc_points *points, glc_seeder **out) {
    return glc_host_seeder_create(points, sizeof(glc_host_seeder), out);
}

static void destroy(glc_seeder *base) {
    glc_host_seeder *seeder = (glc_host_seeder *)base;
    if (!seeder) return;
    glc_store_free(base->potentials);
    glc_store_free(seeder->least);
    free(seeder->gains);
    free(seeder);
}

static glc_status sweep_distances(glc_host_seeder *seeder, const float *centers, size_t count,
                                  void (*visit)(void *, const glc_block *)) {
    glc_points *points = seeder->base.points;
    glc_sweep sweep = {.centers = centers, .k = count, .visit = visit, .user = seeder};
    return ((glc_host_points *)points)->distances(points, &sweep);
}

/* How much the block's center would lower the block's potential. */
static glc_exact block_gain(const glc_host_seeder *seeder, const glc_block *block) {
    const float *least = seeder->least + block->first;
    uint16_t nearer[GLC_MAX_SEGMENT_ROWS];
    const size_t count =
        seeder->base.points->ctx->kernels->list_less(block->dist2, least, block->count, nearer);
    double terms[2 * GLC_MAX_SEGMENT_ROWS];
    for (size_t t = 0; t < count; t++) {
        const double weight = glc_weight(seeder->base.points->rows, block->first + nearer[t]);
        terms[2 * t] = weight * least[nearer[t]];
        terms[2 * t + 1] = -weight * block->dist2[nearer[t]];
    }
    glc_exact gain = {{0}};
    glc_exact_add_terms(&gain, terms, 2 * count);
    return gain;
}

static void start_block(void *user, const glc_block *block) {
    const glc_host_seeder *seeder = user;
    double terms[GLC_MAX_SEGMENT_ROWS];
    for (size_t i = 0; i < block->count; i++)
        terms[i] = glc_weight(seeder->base.points->rows, block->first + i) * block->dist2[i];
    glc_exact potential = {{0}};
    glc_exact_add_terms(&potential, terms, block->count);
    seeder->base.potentials[block->first / GLC_MAX_SEGMENT_ROWS] = potential;
    memcpy(seeder->least + block->first, block->dist2, block->count * sizeof(float));
}

static void lower_block(void *user, const glc_block *block) {
    const glc_host_seeder *seeder = user;
    const glc_exact gain = block_gain(seeder, block);
    glc_exact_subtract(&seeder->base.potentials[block->first / GLC_MAX_SEGMENT_ROWS], &gain);
    float *least = seeder->least + block->first;
    for (size_t i = 0; i < block->count; i++)
        least[i] = block->dist2[i] < least[i] ? block->dist2[i] : least[i];
}

static glc_status take(glc_seeder *base, const float *center) {
    glc_host_seeder *seeder = (glc_host_seeder *)base;
    GLC_TRY(sweep_distances(seeder, center, 1, seeder->started ? lower_block : start_block));
    seeder->started = true;
    return GLC_OK;
}

static void add_block_gain(void *user, const glc_block *block) {
    const glc_host_seeder *seeder = user;
    const glc_exact gain = block_gain(seeder, block);
    glc_exact_add(&seeder->gains[block->thread][block->center], &gain);
}

void glc_host_seeder_collect(glc_host_seeder *seeder, size_t count, glc_exact *gains) {
    const unsigned threads = seeder->base.points->ctx->threads;
    memset(gains, 0, count * sizeof *gains);
    for (unsigned thread = 0; thread < threads; thread++)
        for (size_t c = 0; c < count; c++) glc_exact_add(&gains[c], &seeder->gains[thread][c]);
    memset(seeder->gains, 0, threads * sizeof *seeder->gains);
}

static glc_status find_gains(glc_seeder *base, const float *candidates, size_t count,
                             glc_exact *gains) {
    glc_host_seeder *seeder = (glc_host_seeder *)base;
    GLC_TRY(sweep_distances(seeder, candidates, count, add_block_gain));
    glc_host_seeder_collect(seeder, count, gains);
    return GLC_OK;
}

static glc_status read_segment(glc_seeder *base, size_t segment, float *dist2) {
    const size_t first = segment * base->segment_rows;
    const size_t count = glc_min(base->segment_rows, base->points->rows->n - first);
    memcpy(dist2, ((glc_host_seeder *)base)->least + first, count * sizeof *dist2);
    return GLC_OK;
}

const glc_seeder_ops glc_host_seeder_ops = {
    .create = create,
    .destroy = destroy,
    .take = take,
    .gains = find_gains,
    .read_segment = read_segment,
};
