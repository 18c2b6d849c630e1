/* The half matrix from tiles of pairs, of which only the part below the diagonal comes down. */
#include "library/engines/half_matrix.h"

#include "library/engines/compute/pair_tile.h"

#include <stdlib.h>
#include <string.h>

enum { RUN = 256 };

static glc_status store_tile(const glc_pair_tile *tile, const glc_chunk *chunk, size_t first,
                             float *staged, float *half) {
    const size_t begin = glc_max(chunk->first, first + 1);
    const size_t end = chunk->first + chunk->count;
    if (begin >= end) return GLC_OK;
    const size_t line_bytes = tile->pitch * sizeof *staged;
    glc_pair_tile_measure(tile, chunk);
    GLC_TRY(glc_download_part(tile->compute->gl, &tile->dist2, (begin - chunk->first) * line_bytes,
                              (end - begin) * line_bytes, staged));
    for (size_t line = begin; line < end; line++)
        memcpy(half + glc_half_line(line) + first, staged + (line - begin) * tile->pitch,
               glc_min(tile->count, line - first) * sizeof *half);
    return GLC_OK;
}

static glc_status store_tiles(glc_pair_tile *tile, float *staged, float *half) {
    const glc_compute *compute = tile->compute;
    const size_t n = compute->base.rows->n;
    for (size_t first = 0; first < n; first += tile->pitch) {
        GLC_TRY(glc_pair_tile_set_run(tile, first, glc_min(tile->pitch, n - first)));
        for (size_t c = 0; c < compute->chunk_count; c++)
            GLC_TRY(store_tile(tile, &compute->chunks[c], first, staged, half));
        GLC_TRY(glc_report(compute->base.ctx, "measuring pairs", first + tile->count, n));
    }
    return GLC_OK;
}

glc_status glc_compute_half_matrix(glc_points *points, float *half) {
    glc_pair_tile tile;
    float *staged = NULL;
    glc_status status = glc_pair_tile_create((glc_compute *)points, RUN, &tile);
    if (status == GLC_OK) {
        staged = glc_alloc(points->ctx, 1, tile.dist2.bytes);
        status = staged ? store_tiles(&tile, staged, half) : GLC_ERR_MEMORY;
    }
    free(staged);
    glc_pair_tile_free(&tile);
    return status;
}
