/* The compute engine's table, and the life of its points. */
#include "library/engines/compute/compute.h"
#include "library/engines/distances.h"
#include "library/engines/neighbors.h"
#include "library/engines/seeder.h"
#include "library/engines/soft.h"

#include <stdlib.h>

enum { LEAST_WORKGROUP_ROWS = 64 };

size_t glc_compute_chunk_rows(const glc_gl *gl, size_t groups) {
    const size_t most = glc_min(gl->limits.block_bytes / (16 * groups),
                                gl->limits.workgroups * LEAST_WORKGROUP_ROWS);
    size_t segment_rows = GLC_MAX_SEGMENT_ROWS;
    while (segment_rows > most) segment_rows /= 2;
    return most - most % segment_rows;
}

static glc_status lay_out_chunks(glc_compute *compute) {
    const glc_rows *rows = compute->base.rows;
    compute->chunk_rows = glc_compute_chunk_rows(compute->gl, compute->groups);
    compute->segment_rows = glc_min(GLC_MAX_SEGMENT_ROWS, compute->chunk_rows);

    const size_t count = glc_div_up(rows->n, compute->chunk_rows);
    compute->chunks = glc_alloc(compute->gl->ctx, count, sizeof *compute->chunks);
    if (!compute->chunks) return GLC_ERR_MEMORY;
    compute->chunk_count = count;
    for (size_t c = 0; c < count; c++) {
        glc_chunk *chunk = &compute->chunks[c];
        chunk->first = c * compute->chunk_rows;
        chunk->count = glc_min(compute->chunk_rows, rows->n - chunk->first);
        GLC_TRY(glc_buffer_create(compute->gl, "points", chunk->count * 16 * compute->groups,
                                  &chunk->points));
        if (!rows->weights) continue;
        GLC_TRY(glc_buffer_create(compute->gl, "weights", chunk->count * sizeof(float),
                                  &chunk->weights));
        glc_buffer_write(&chunk->weights, 0, chunk->weights.bytes, rows->weights + chunk->first);
    }
    return GLC_OK;
}

static glc_status upload(glc_context *ctx, const glc_rows *rows, glc_points **out) {
    glc_compute *compute = glc_alloc(ctx, 1, sizeof *compute);
    if (!compute) return GLC_ERR_MEMORY;
    *out = &compute->base;
    *compute = (glc_compute){
        .base = {&glc_compute_engine, ctx, rows}, .gl = ctx->gl, .groups = glc_groups(rows)};
    GLC_TRY(lay_out_chunks(compute));
    for (const glc_chunk *chunk = compute->chunks; chunk < compute->chunks + compute->chunk_count;
         chunk++)
        GLC_TRY(glc_upload_rows(compute->gl, glc_row(rows, chunk->first), chunk->count, rows->d,
                                rows->stride, &chunk->points));
    glFinish();
    return GLC_OK;
}

static void release(glc_points *points) {
    glc_compute *compute = (glc_compute *)points;
    if (!compute) return;
    for (size_t c = 0; c < compute->chunk_count; c++) {
        glc_buffer_destroy(compute->gl, &compute->chunks[c].points);
        glc_buffer_destroy(compute->gl, &compute->chunks[c].weights);
    }
    free(compute->chunks);
    free(compute);
}

const glc_engine_ops glc_unchecked_compute_engine = {
    .name = "compute",
    .id = GLC_ENGINE_COMPUTE,
    .upload = upload,
    .release = release,
    .nearest = glc_compute_nearest,
    .fit = &glc_compute_fit_ops,
    .seeder = &glc_compute_seeder_ops,
    .distances = &glc_compute_distance_ops,
    .neighbors = &glc_compute_neighbor_ops,
    .soft = &glc_compute_soft_ops,
};
