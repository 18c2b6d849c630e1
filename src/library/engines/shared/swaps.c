/* Swaps priced on the host. Each thread sums some rows into prices of its own.
 *
 * The cpu engine puts the candidates in the vectors' lanes, so a row adds to a whole line of prices
 * at once. The raster engine draws each candidate, and its depths are summed as they come back. */
#include "library/engines/swaps.h"

#include "library/engines/cpu/simd/kernels.h"
#include "library/engines/seeder.h"
#include "library/engines/shared/host.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { STRIP = GLC_STRIP_ROWS, BLOCK_ROWS = 192, MOST_BATCH = 512, MOST_PRICES = 1 << 16 };
enum { ALIGNMENT = 64 };

typedef struct host_pricer {
    glc_pricer base;
    size_t pitch;           /* of the batch in hand */
    uint32_t *shares;       /* prices, for each thread */
    unsigned char *scratch; /* a strip and a block of rows, for each thread */
} host_pricer;

static size_t scratch_bytes(const glc_pricer *pricer) {
    return pricer->precomputed ? 0 : (STRIP + BLOCK_ROWS) * pricer->points->rows->d * sizeof(float);
}

static glc_status create(const glc_pricer *plan, glc_pricer **out) {
    glc_context *ctx = plan->points->ctx;
    host_pricer *pricer = glc_alloc(ctx, 1, sizeof *pricer);
    if (!pricer) return GLC_ERR_MEMORY;
    *out = &pricer->base;
    pricer->base = *plan;
    const bool draws = plan->points->engine == &glc_raster_engine && !plan->precomputed;
    const size_t most = glc_price_pitch(glc_min(MOST_BATCH, 1 + MOST_PRICES / plan->k));
    pricer->base.least_batch = draws ? GLC_MAX_CANDIDATES : STRIP;
    pricer->base.most_batch = draws ? GLC_MAX_CANDIDATES : most;
    pricer->shares = glc_alloc(ctx, ctx->threads * (plan->k + 1) * most, sizeof *pricer->shares);
    pricer->scratch = glc_alloc(ctx, 1, ctx->threads * scratch_bytes(plan) + ALIGNMENT);
    return pricer->shares && pricer->scratch ? GLC_OK : GLC_ERR_MEMORY;
}

static void destroy(glc_pricer *base) {
    host_pricer *pricer = (host_pricer *)base;
    if (!pricer) return;
    free(pricer->shares);
    free(pricer->scratch);
    free(pricer);
}

static uint32_t *line_of(const host_pricer *pricer, unsigned thread, size_t line) {
    return pricer->shares + (thread * (pricer->base.k + 1) + line) * pricer->pitch;
}

static float *scratch_of(const host_pricer *pricer, unsigned thread) {
    unsigned char *aligned = pricer->scratch + -(uintptr_t)pricer->scratch % ALIGNMENT;
    return (float *)(aligned + thread * scratch_bytes(&pricer->base));
}

static inline void price_line(glc_standing row, const float *restrict distances, size_t count,
                              uint32_t *restrict joined, uint32_t *restrict removal) {
#pragma omp simd
    for (size_t c = 0; c < count; c++) glc_price_row(&row, distances[c], joined + c, removal + c);
}

/* `dist2` is [row][STRIP], for the candidates from `place` on. */
GLC_WIDE static void price_strip(const host_pricer *pricer, const glc_block *block, size_t place,
                                 float *dist2) {
    const bool squared = glc_metric_is_squared(pricer->base.points->rows->metric);
    const glc_standing *standings = pricer->base.standings + block->first;
    const size_t count = block->count;
    const size_t pitch = pricer->pitch;
    uint32_t *removals = line_of(pricer, block->thread, 0) + place;
    uint32_t *joined = removals + pricer->base.k * pitch;
    for (size_t i = 0; i < count; i++, dist2 += STRIP) {
        if (squared)
            for (size_t c = 0; c < STRIP; c++) dist2[c] = sqrtf(dist2[c]);
        price_line(standings[i], dist2, STRIP, joined, removals + standings[i].medoid * pitch);
    }
}

/* The rule is symmetric, so the block's rows can play the kernel's centers. */
static void price_measured(const host_pricer *pricer, const glc_block *block, size_t first,
                           size_t count) {
    const glc_points *points = pricer->base.points;
    const glc_rows *rows = points->rows;
    glc_tile tile = {.d = rows->d,
                     .stride = rows->stride,
                     .centers = glc_row(rows, block->first),
                     .k = block->count,
                     .scratch = scratch_of(pricer, block->thread),
                     .metric = rows->metric};
    if (rows->stride != rows->d) {
        float *packed = tile.scratch + STRIP * rows->d;
        for (size_t i = 0; i < block->count; i++)
            glc_copy_row(rows, block->first + i, packed + i * rows->d);
        tile.centers = packed;
    }
    _Alignas(ALIGNMENT) float dist2[BLOCK_ROWS * STRIP];
    for (size_t place = 0; place < count; place += STRIP) {
        tile.x = glc_row(rows, first + place);
        tile.count = glc_min(STRIP, count - place);
        if (tile.count < STRIP) memset(dist2, 0, sizeof dist2);
        points->ctx->kernels->distances(&tile, dist2, STRIP);
        price_strip(pricer, block, place, dist2);
    }
}

GLC_WIDE static void price_given(const host_pricer *pricer, const glc_block *block, size_t first,
                                 size_t count) {
    enum { AHEAD = 4, LINE_FLOATS = 16 }; /* the processor does not foresee the jump to a row */
    const glc_rows *rows = pricer->base.points->rows;
    uint32_t *joined = line_of(pricer, block->thread, pricer->base.k);
    for (size_t i = block->first; i < block->first + block->count; i++) {
        const float *later = glc_row(rows, glc_min(i + AHEAD, rows->n - 1)) + first;
        for (size_t c = 0; c < count; c += LINE_FLOATS) GLC_PREFETCH(later + c);
        const glc_standing row = pricer->base.standings[i];
        price_line(row, glc_row(rows, i) + first, count, joined,
                   line_of(pricer, block->thread, row.medoid));
    }
}

static void price_blocks(const host_pricer *pricer, size_t first, size_t count, unsigned threads) {
    const size_t n = pricer->base.points->rows->n;
    (void)threads;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (size_t row = 0; row < n; row += BLOCK_ROWS) {
        const glc_block block = {row, glc_min(BLOCK_ROWS, n - row), .thread = glc_thread_index()};
        (pricer->base.precomputed ? price_given : price_measured)(pricer, &block, first, count);
    }
}

static void price_depths(void *user, const glc_block *block) {
    const host_pricer *pricer = user;
    const glc_metric metric = pricer->base.points->rows->metric;
    uint32_t *joined = line_of(pricer, block->thread, pricer->base.k) + block->center;
    for (size_t i = 0; i < block->count; i++) {
        const glc_standing *row = &pricer->base.standings[block->first + i];
        glc_price_row(row, (float)glc_rule_length(metric, block->dist2[i]), joined,
                      line_of(pricer, block->thread, row->medoid) + block->center);
    }
}

static glc_status price_draws(host_pricer *pricer, size_t first, size_t count) {
    glc_points *points = pricer->base.points;
    float *candidates = scratch_of(pricer, 0);
    for (size_t c = 0; c < count; c++)
        glc_copy_row(points->rows, first + c, candidates + c * points->rows->d);
    glc_sweep sweep = {.centers = candidates, .k = count, .visit = price_depths, .user = pricer};
    return ((glc_host_points *)points)->distances(points, &sweep);
}

GLC_WIDE static void add_share(uint32_t *restrict prices, uint32_t *restrict share, size_t count) {
    for (size_t i = 0; i < count; i++) {
        prices[i] = glc_cost_add(prices[i], share[i]);
        share[i] = 0;
    }
}

static glc_status price(glc_pricer *base, size_t first, size_t count, uint32_t *prices) {
    host_pricer *pricer = (host_pricer *)base;
    const glc_points *points = base->points;
    unsigned threads = points->ctx->threads;
    pricer->pitch = glc_price_pitch(count);
    if (points->engine == &glc_raster_engine && !base->precomputed) {
        GLC_TRY(price_draws(pricer, first, count));
    } else {
        threads = glc_threads_for(points->ctx, points->rows->n * count * 2);
        price_blocks(pricer, first, count, threads);
    }
    const size_t size = (base->k + 1) * pricer->pitch;
    memset(prices, 0, size * sizeof *prices);
    for (unsigned t = 0; t < threads; t++) add_share(prices, line_of(pricer, t, 0), size);
    return GLC_OK;
}

const glc_pricer_ops glc_host_pricer_ops = {create, destroy, NULL, price};
