#include "library/engines/compute/pair_tile.h"

enum { WORKGROUP_SIDE = 64, MOST_BYTES = 128 << 20 };

static size_t longest_run(const glc_compute *compute, size_t wanted) {
    const glc_gl_limits *limits = &compute->gl->limits;
    const size_t rows = compute->chunks[0].count;
    const size_t memory = compute->base.ctx->options.memory;
    const size_t bytes = glc_min(limits->block_bytes, memory ? memory / 8 : MOST_BYTES);
    const size_t by_size = glc_min(bytes, MOST_BYTES) / glc_max(4 * rows, 16 * compute->groups);
    const size_t by_work = glc_compute_most_centers(compute, wanted + 3);
    return glc_max(4, glc_min(wanted + 3, glc_min(by_size, by_work)) / 4 * 4);
}

glc_status glc_pair_tile_create(const glc_compute *compute, size_t wanted, glc_pair_tile *tile) {
    *tile = (glc_pair_tile){.compute = compute, .pitch = longest_run(compute, wanted)};
    glc_gl *gl = compute->gl;
    GLC_TRY(glc_buffer_create(gl, "a run of rows", tile->pitch * compute->groups * 16, &tile->run));
    GLC_TRY(glc_buffer_create(gl, "a tile of distances",
                              compute->chunks[0].count * tile->pitch * sizeof(float),
                              &tile->dist2));
    const glc_defines defines = glc_compute_defines(compute);
    return glc_program_get(gl, "compute/pair_tile.comp", &defines, &tile->program);
}

void glc_pair_tile_free(glc_pair_tile *tile) {
    if (!tile->compute) return;
    glc_buffer_destroy(tile->compute->gl, &tile->run);
    glc_buffer_destroy(tile->compute->gl, &tile->dist2);
}

glc_status glc_pair_tile_set_run(glc_pair_tile *tile, size_t first, size_t count) {
    const glc_rows *rows = tile->compute->base.rows;
    tile->count = count;
    return glc_upload_rows(tile->compute->gl, glc_row(rows, first), count, rows->d, rows->stride,
                           &tile->run);
}

void glc_pair_tile_measure(const glc_pair_tile *tile, const glc_chunk *chunk) {
    glc_gl_begin_pass(tile->compute->gl, "measure a tile of pairs");
    glUseProgram(tile->program);
    glc_compute_bind_chunk(chunk);
    glc_buffer_bind(&tile->run, GLC_BIND_CENTERS);
    glc_buffer_bind(&tile->dist2, GLC_BIND_DIST2);
    glUniform2i(GLC_AT_PAGE, (GLint)tile->pitch, (GLint)tile->count);
    glDispatchCompute((GLuint)glc_div_up(chunk->count, WORKGROUP_SIDE),
                      (GLuint)glc_div_up(tile->count, WORKGROUP_SIDE), 1);
    glc_compute_barrier();
    glc_gl_end_pass(tile->compute->gl);
}
