/* Affinities on the host. Each move measures all rows against the one that moves, as in Lin and
 * Lin's GPU version (2011), so no matrix is kept. On raster, one quad gives those distances.
 *
 * The cpu engine would spend most of such a query transposing the rows into its vectors' lanes. So
 * in its place we measure a copy that is transposed once. */
#include "library/core/distance/rule.h"
#include "library/engines/distances.h"
#include "library/methods/cast/affinity.h"
#include "library/os/threads.h"

#include <stdlib.h>

enum { STRIP = 8, TILE_ROWS = GLC_MAX_TILE_ROWS, ALIGNMENT = 64 };

/* One coordinate of a strip's rows. */
typedef float floats GLC_VECTOR(STRIP * sizeof(float));

typedef struct host_affinities {
    glc_affinities base;
    unsigned char *memory;
    float *strips; /* the transposed copy, in that memory; NULL on the raster engine */
    int64_t *keys;
    glc_extremes *extremes; /* each thread's, with a tile's first row in the place of a row */
    glc_move move;
    size_t moving;
} host_affinities;

static glc_status create(glc_points *points, float scale, glc_affinities **out) {
    const glc_rows *rows = points->rows;
    host_affinities *a = glc_alloc(points->ctx, 1, sizeof *a);
    if (!a) return GLC_ERR_MEMORY;
    *out = &a->base;
    a->base = (glc_affinities){points, scale};
    a->keys = glc_alloc(points->ctx, rows->n, sizeof *a->keys);
    a->extremes = glc_alloc(points->ctx, points->ctx->threads, sizeof *a->extremes);
    if (!a->keys || !a->extremes) return GLC_ERR_MEMORY;
    if (points->engine->id != GLC_ENGINE_CPU) return GLC_OK;
    a->memory = glc_alloc(points->ctx, (rows->n + STRIP) * rows->d + ALIGNMENT, sizeof(float));
    if (!a->memory) return GLC_ERR_MEMORY;
    a->strips = (float *)(a->memory + -(uintptr_t)a->memory % ALIGNMENT);
    for (size_t i = 0; i < rows->n; i++)
        for (size_t j = 0; j < rows->d; j++)
            a->strips[(i / STRIP * rows->d + j) * STRIP + i % STRIP] = glc_row(rows, i)[j];
    return GLC_OK;
}

static void destroy(glc_affinities *base) {
    host_affinities *a = (host_affinities *)base;
    if (!a) return;
    free(a->memory);
    free(a->keys);
    free(a->extremes);
    free(a);
}

GLC_WIDE static void count_steps(const host_affinities *a, const glc_distance_tile *tile,
                                 int32_t *restrict steps) {
    const bool squared = glc_metric_is_squared(a->base.points->rows->metric);
    const float scale = a->move == GLC_MOVE_REMOVE ? -a->base.scale : a->base.scale;
    const float longest = GLC_MOST_STEPS / a->base.scale;
    const float *dist2 = tile->dist2;
    const size_t count = tile->rows;
    float lengths[TILE_ROWS];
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

/* With one center, the host's tiles have a pitch of 1. */
static void update_tile(void *user, const glc_distance_tile *tile) {
    const host_affinities *a = user;
    int64_t *keys = a->keys + tile->first_row;
    int32_t steps[TILE_ROWS];
    count_steps(a, tile, steps);
    if (a->move == GLC_MOVE_OPEN)
        for (size_t i = 0; i < tile->rows; i++)
            keys[i] = keys[i] < GLC_BAND_CLOSED ? 0 : GLC_BAND_CLOSED;
    if (a->moving >= tile->first_row && a->moving < tile->first_row + tile->rows) {
        a->keys[a->moving] += a->move == GLC_MOVE_REMOVE ? -GLC_BAND_MEMBER : GLC_BAND_MEMBER;
        steps[a->moving - tile->first_row] = 0;
    }
    glc_extremes found = add_steps(keys, steps, tile->rows);
    found.nearest = found.farthest = tile->first_row;
    glc_extremes_include(&a->extremes[tile->thread], found);
}

GLC_INLINE floats greater(floats a, floats b) {
    return (floats)((GLC_BITS_OF(a) & (a > b)) | (GLC_BITS_OF(b) & ~(a > b)));
}

GLC_INLINE floats join(glc_metric metric, floats a, floats b) {
    return metric == GLC_METRIC_CHEBYSHEV ? greater(a, b) : a + b;
}

GLC_INLINE floats add_term(glc_metric metric, floats lane, floats x, float c) {
    const floats center = {c, c, c, c, c, c, c, c};
    return join(metric, lane, GLC_RULE_TERM(metric, x, center));
}

/* The rule, with a vector for each of its four lanes. */
GLC_INLINE void measure_by(glc_metric metric, const floats *x, size_t count, const float *c,
                           size_t d, float *dist2) {
    const floats zero = {0};
    for (size_t first = 0; first < count; first += STRIP, x += d) {
        floats a[4] = {zero, zero, zero, zero};
        size_t j = 0;
        for (; j + 4 <= d; j += 4)
            for (size_t lane = 0; lane < 4; lane++)
                a[lane] = add_term(metric, a[lane], x[j + lane], c[j + lane]);
        for (size_t lane = 0; lane < 3; lane++)
            if (j + lane < d) a[lane] = add_term(metric, a[lane], x[j + lane], c[j + lane]);
        const floats sum = join(metric, join(metric, a[0], a[1]), join(metric, a[2], a[3]));
        *(floats *)(dist2 + first) = glc_metric_is_angular(metric) ? greater(1 - sum, zero) : sum;
    }
}

GLC_WIDE static void measure(const glc_rows *rows, const float *strips, size_t count,
                             const float *center, float *dist2) {
    const floats *x = (const floats *)strips;
    if (glc_metric_is_angular(rows->metric))
        measure_by(GLC_METRIC_COSINE, x, count, center, rows->d, dist2);
    else if (rows->metric == GLC_METRIC_MANHATTAN)
        measure_by(GLC_METRIC_MANHATTAN, x, count, center, rows->d, dist2);
    else if (rows->metric == GLC_METRIC_CHEBYSHEV)
        measure_by(GLC_METRIC_CHEBYSHEV, x, count, center, rows->d, dist2);
    else
        measure_by(GLC_METRIC_EUCLIDEAN, x, count, center, rows->d, dist2);
}

static void update_from_strips(void *user, size_t first, size_t end) {
    host_affinities *a = user;
    const glc_rows *rows = a->base.points->rows;
    const float *center = glc_row(rows, a->moving);
    for (size_t row = first * TILE_ROWS; row < end * TILE_ROWS; row += TILE_ROWS) {
        _Alignas(ALIGNMENT) float dist2[TILE_ROWS];
        const size_t count = glc_min(TILE_ROWS, rows->n - row);
        measure(rows, a->strips + row * rows->d, count, center, dist2);
        update_tile(a, &(glc_distance_tile){row, count, 0, 1, dist2, 1, glc_thread_index()});
    }
}

static glc_status move_row(glc_affinities *base, glc_move move, size_t row, glc_extremes *found) {
    host_affinities *a = (host_affinities *)base;
    const glc_rows *rows = base->points->rows;
    const unsigned threads = base->points->ctx->threads;
    const glc_distance_query query = {GLC_REDUCE_ALL, 0,        rows->n, glc_row(rows, row), 1,
                                      update_tile,    .user = a};
    a->move = move;
    a->moving = row;
    for (unsigned t = 0; t < threads; t++) a->extremes[t] = GLC_NO_EXTREMES;
    if (a->strips)
        glc_parallel_for(glc_threads_for(base->points->ctx, rows->n * rows->d),
                         glc_div_up(rows->n, TILE_ROWS), GLC_ANY_CHUNK, update_from_strips, a);
    else
        GLC_TRY(glc_reduce_distances(base->points, &query));
    *found = GLC_NO_EXTREMES;
    for (unsigned t = 0; t < threads; t++) glc_extremes_include(found, a->extremes[t]);
    while (a->keys[found->nearest] != found->least) found->nearest++;
    while (a->keys[found->farthest] != found->greatest) found->farthest++;
    return GLC_OK;
}

const glc_affinity_ops glc_host_affinity_ops = {create, destroy, move_row};
