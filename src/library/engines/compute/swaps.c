/* Swaps priced on the GPU: for each chunk, one pass measures a tile of pairs and another sums it.
 * A precomputed matrix is its own tile. Only the prices come back. */
#include "library/engines/swaps.h"

#include "library/engines/compute/pair_tile.h"

#include <stdlib.h>
#include <string.h>

enum { WORKGROUP_SIDE = 64, LEAST_BATCH = 256, MOST_BATCH = 2048, MOST_PRICES = 1 << 18 };

typedef struct gpu_price {
    uint32_t sum, at_limit;
} gpu_price;

typedef struct compute_pricer {
    glc_pricer base;
    const glc_compute *compute;
    GLuint program;
    glc_pair_tile tile;
    glc_buffer *standings, *orders; /* for each chunk */
    glc_buffer prices;
    gpu_price *read_prices;
    uint32_t *order, *starts; /* for sorting a chunk */
} compute_pricer;

static glc_status allocate(compute_pricer *pricer) {
    const glc_compute *compute = pricer->compute;
    glc_context *ctx = compute->base.ctx;
    const size_t prices = (pricer->base.k + 1) * glc_price_pitch(pricer->base.most_batch);
    pricer->read_prices = glc_alloc(ctx, prices, sizeof(gpu_price));
    pricer->order = glc_alloc(ctx, compute->chunks[0].count, sizeof *pricer->order);
    pricer->starts = glc_alloc(ctx, pricer->base.k + 1, sizeof *pricer->starts);
    if (!pricer->read_prices || !pricer->order || !pricer->starts) return GLC_ERR_MEMORY;
    GLC_TRY(glc_compute_row_words(compute, "standings", 4, &pricer->standings));
    GLC_TRY(glc_compute_row_words(compute, "rows by medoid", 1, &pricer->orders));
    return glc_buffer_create(compute->gl, "prices", prices * sizeof(gpu_price), &pricer->prices);
}

static size_t most_batch(const glc_compute *compute, size_t k) {
    const size_t memory = compute->base.ctx->options.memory;
    const size_t bytes = glc_min(compute->gl->limits.block_bytes, memory ? memory / 8 : SIZE_MAX);
    const size_t fitting = glc_min(MOST_PRICES, bytes / sizeof(gpu_price)) / (k + 1);
    return glc_min(glc_min(MOST_BATCH, compute->base.rows->n), glc_max(32, fitting / 32 * 32));
}

static glc_status create(const glc_pricer *plan, glc_pricer **out) {
    const glc_compute *compute = (const glc_compute *)plan->points;
    compute_pricer *pricer = glc_alloc(plan->points->ctx, 1, sizeof *pricer);
    if (!pricer) return GLC_ERR_MEMORY;
    *out = &pricer->base;
    *pricer = (compute_pricer){.base = *plan, .compute = compute};
    glFinish(); /* a reused buffer's last fill must not overtake the writes */
    size_t most = most_batch(compute, plan->k);
    if (!plan->precomputed) {
        GLC_TRY(glc_pair_tile_create(compute, most, &pricer->tile));
        most = glc_min(most, pricer->tile.pitch);
    }
    pricer->base.most_batch = most;
    pricer->base.least_batch = glc_min(most, LEAST_BATCH);
    GLC_TRY(allocate(pricer));
    glc_defines defines = {.length = 0};
    glc_define(&defines, "SQUARED",
               !plan->precomputed && glc_metric_is_squared(plan->points->rows->metric));
    return glc_program_get(compute->gl, "compute/price_swaps.comp", &defines, &pricer->program);
}

static void destroy(glc_pricer *base) {
    compute_pricer *pricer = (compute_pricer *)base;
    if (!pricer) return;
    glc_pair_tile_free(&pricer->tile);
    glc_compute_free_row_words(pricer->compute, pricer->standings);
    glc_compute_free_row_words(pricer->compute, pricer->orders);
    glc_buffer_destroy(pricer->compute->gl, &pricer->prices);
    free(pricer->read_prices);
    free(pricer->order);
    free(pricer->starts);
    free(pricer);
}

static void sort_by_medoid(const compute_pricer *pricer, const glc_standing *rows, size_t count) {
    uint32_t *starts = pricer->starts;
    memset(starts, 0, (pricer->base.k + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) starts[rows[i].medoid + 1]++;
    for (size_t m = 0; m < pricer->base.k; m++) starts[m + 1] += starts[m];
    for (size_t i = 0; i < count; i++) pricer->order[starts[rows[i].medoid]++] = (uint32_t)i;
}

static glc_status refresh(glc_pricer *base) {
    const compute_pricer *pricer = (compute_pricer *)base;
    for (size_t c = 0; c < pricer->compute->chunk_count; c++) {
        const glc_chunk *chunk = &pricer->compute->chunks[c];
        const glc_standing *rows = base->standings + chunk->first;
        sort_by_medoid(pricer, rows, chunk->count);
        glc_buffer_write(&pricer->standings[c], 0, chunk->count * sizeof *rows, rows);
        glc_buffer_write(&pricer->orders[c], 0, chunk->count * sizeof(uint32_t), pricer->order);
    }
    return GLC_OK;
}

static void price_chunk(const compute_pricer *pricer, size_t c, size_t first, size_t count) {
    const glc_compute *compute = pricer->compute;
    const glc_chunk *chunk = &compute->chunks[c];
    const bool given = pricer->base.precomputed;
    if (!given) glc_pair_tile_measure(&pricer->tile, chunk);
    glc_gl_begin_pass(compute->gl, "price the swaps");
    glUseProgram(pricer->program);
    glc_buffer_bind(given ? &chunk->points : &pricer->tile.dist2, GLC_BIND_DIST2);
    glc_buffer_bind(&pricer->standings[c], GLC_BIND_LABELS);
    glc_buffer_bind(&pricer->orders[c], GLC_BIND_LISTS);
    glc_buffer_bind(&pricer->prices, GLC_BIND_SUMS);
    glUniform1i(GLC_AT_ROWS, (GLint)chunk->count);
    glUniform2i(GLC_AT_PAGE, given ? (GLint)first : 0,
                (GLint)(given ? 4 * compute->groups : pricer->tile.pitch));
    glUniform3i(GLC_AT_CHOICE, (GLint)count, (GLint)glc_price_pitch(count), (GLint)pricer->base.k);
    glDispatchCompute((GLuint)glc_div_up(chunk->count, WORKGROUP_SIDE),
                      (GLuint)glc_div_up(count, WORKGROUP_SIDE), 1);
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
    glFlush();
}

static glc_status price(glc_pricer *base, size_t first, size_t count, uint32_t *prices) {
    compute_pricer *pricer = (compute_pricer *)base;
    if (!base->precomputed) GLC_TRY(glc_pair_tile_set_run(&pricer->tile, first, count));
    glc_buffer_fill(&pricer->prices, 0);
    for (size_t c = 0; c < pricer->compute->chunk_count; c++) price_chunk(pricer, c, first, count);

    const size_t size = (base->k + 1) * glc_price_pitch(count);
    gpu_price *read = pricer->read_prices;
    GLC_TRY(glc_download_part(pricer->compute->gl, &pricer->prices, 0, size * sizeof *read, read));
    for (size_t i = 0; i < size; i++) prices[i] = read[i].at_limit ? GLC_COST_LIMIT : read[i].sum;
    return GLC_OK;
}

const glc_pricer_ops glc_compute_pricer_ops = {create, destroy, refresh, price};
