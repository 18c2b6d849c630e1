/* Affinities on the host. The engine sweeps the rows against the one that moves. */
#include "library/engines/affinity.h"

#include "library/core/distance/metric.h"
#include "library/engines/cpu/columns.h"
#include "library/engines/seeder.h"

#include <math.h>
#include <stdlib.h>

enum { SEGMENT = GLC_MAX_SEGMENT_ROWS };

typedef struct host_affinities {
    glc_affinities base;
    float *columns; /* on the cpu engine */
    int64_t *keys;
    size_t segments;
    glc_extremes *extremes; /* of each segment, with its first row in the place of both */
    glc_move move;
    size_t moving;
} host_affinities;

static glc_status create(glc_points *points, float scale, glc_affinities **out) {
    host_affinities *a = glc_alloc(points->ctx, 1, sizeof *a);
    if (!a) return GLC_ERR_MEMORY;
    *out = &a->base;
    a->base = (glc_affinities){points, scale};
    a->segments = glc_div_up(points->rows->n, SEGMENT);
    a->keys = glc_alloc(points->ctx, points->rows->n, sizeof *a->keys);
    a->extremes = glc_alloc(points->ctx, a->segments, sizeof *a->extremes);
    if (!a->keys || !a->extremes) return GLC_ERR_MEMORY;
    if (points->engine != &glc_cpu_engine) return GLC_OK;
    a->columns = glc_columns_create(points->ctx, points->rows);
    return a->columns ? GLC_OK : GLC_ERR_MEMORY;
}

static void destroy(glc_affinities *base) {
    host_affinities *a = (host_affinities *)base;
    if (!a) return;
    free(a->columns);
    free(a->keys);
    free(a->extremes);
    free(a);
}

GLC_WIDE static void count_steps(const host_affinities *a, const glc_block *block,
                                 int32_t *restrict steps) {
    const bool squared = glc_metric_is_squared(a->base.points->rows->metric);
    const float scale = a->move == GLC_MOVE_REMOVE ? -a->base.scale : a->base.scale;
    const float longest = GLC_MOST_STEPS / a->base.scale;
    const float *dist2 = block->dist2;
    const size_t count = block->count;
    float lengths[SEGMENT];
    for (size_t i = 0; i < count; i++) {
        const float length = squared ? sqrtf(dist2[i]) : dist2[i];
        lengths[i] = length < longest ? length : longest;
    }
    for (size_t i = 0; i < count; i++) steps[i] = (int32_t)(lengths[i] * scale);
}

GLC_WIDE static glc_extremes add_steps(int64_t *keys, const int32_t *steps, size_t count) {
    int64_t least = INT64_MAX;
    int64_t greatest = -1;
    for (size_t i = 0; i < count; i++) {
        const int64_t key = keys[i] += steps[i];
        least = key < least ? key : least;
        greatest = key > greatest ? key : greatest;
    }
    return (glc_extremes){.least = least, .greatest = greatest};
}

static void update_block(void *user, const glc_block *block) {
    const host_affinities *a = user;
    int64_t *keys = a->keys + block->first;
    int32_t steps[SEGMENT];
    count_steps(a, block, steps);
    if (a->move == GLC_MOVE_FIRST || a->move == GLC_MOVE_OPEN) {
        const int64_t closed = a->move == GLC_MOVE_OPEN ? GLC_BAND_CLOSED : 0;
        for (size_t i = 0; i < block->count; i++) keys[i] = keys[i] < GLC_BAND_CLOSED ? 0 : closed;
    }
    if (a->moving >= block->first && a->moving < block->first + block->count) {
        a->keys[a->moving] += a->move == GLC_MOVE_REMOVE ? -GLC_BAND_MEMBER : GLC_BAND_MEMBER;
        steps[a->moving - block->first] = 0;
    }
    glc_extremes found = add_steps(keys, steps, block->count);
    found.nearest = found.farthest = block->first;
    a->extremes[block->first / SEGMENT] = found;
}

static glc_status move_row(glc_affinities *base, glc_move move, size_t row, glc_extremes *found) {
    host_affinities *a = (host_affinities *)base;
    a->move = move;
    a->moving = row;
    glc_sweep sweep = {
        .centers = glc_row(base->points->rows, row), .k = 1, .visit = update_block, .user = a};
    if (a->columns)
        glc_columns_sweep(base->points, a->columns, &sweep);
    else
        GLC_TRY(((glc_host_points *)base->points)->distances(base->points, &sweep));
    *found = GLC_NO_EXTREMES;
    for (size_t s = 0; s < a->segments; s++) glc_extremes_include(found, a->extremes[s]);
    while (a->keys[found->nearest] != found->least) found->nearest++;
    while (a->keys[found->farthest] != found->greatest) found->farthest++;
    return GLC_OK;
}

const glc_affinity_ops glc_host_affinity_ops = {create, destroy, move_row};
