/* The k nearest rows on the processor. Tiles share out the queries as well as the rows, and
 * transpose the rows less often than the engine's own sweep would. */
#include "library/engines/shared/neighbors.h"

#include "library/engines/shared/kernels.h"
#include "library/os/os.h"

#include <stdlib.h>

enum { TILE_ROWS = 256, TILE_QUERIES = 48, ALIGNMENT = 64 };
enum { PITCH = TILE_ROWS + 16 }; /* a power of two would crowd a few cache sets */

static glc_status sweep_tiles(glc_points *points, glc_sweep *sweep) {
    const glc_rows *rows = points->rows;
    const unsigned threads = glc_threads_for(points->ctx, rows->n * rows->d * sweep->k);
    const size_t strip = GLC_STRIP_ROWS * rows->d;
    float *memory = glc_alloc(points->ctx, threads * strip + ALIGNMENT, sizeof *memory);
    if (!memory) return GLC_ERR_MEMORY;
    float *strips = memory + -(uintptr_t)memory % ALIGNMENT / sizeof *memory;
    const size_t across = glc_div_up(rows->n, TILE_ROWS);
#pragma omp parallel for schedule(guided) num_threads(threads)
    for (size_t t = 0; t < across * glc_div_up(sweep->k, TILE_QUERIES); t++) {
        const size_t row = t % across * TILE_ROWS;
        const size_t query = t / across * TILE_QUERIES;
        const glc_tile tile = {.x = glc_row(rows, row),
                               .count = glc_min(TILE_ROWS, rows->n - row),
                               .d = rows->d,
                               .stride = rows->stride,
                               .centers = sweep->centers + query * rows->d,
                               .k = glc_min(TILE_QUERIES, sweep->k - query),
                               .scratch = strips + glc_thread_index() * strip,
                               .metric = rows->metric};
        _Alignas(ALIGNMENT) float dist2[TILE_QUERIES * PITCH];
        points->ctx->kernels->distances(&tile, dist2, PITCH);
        for (size_t q = 0; q < tile.k; q++)
            sweep->visit(sweep->user, &(glc_block){row, tile.count, .dist2 = dist2 + q * PITCH,
                                                   .center = query + q});
    }
    free(memory);
    return GLC_OK;
}

static glc_status search(glc_index *index, const glc_queries *queries) {
    return glc_host_search(index, queries, sweep_tiles);
}

/* Rows and tags are read where they lie. */
static void update(glc_index *index, size_t row) {
    (void)index;
    (void)row;
}

const glc_neighbor_ops glc_cpu_neighbor_ops = {glc_host_index_create, glc_host_index_destroy,
                                               update, search};
