/* What the compute engine's fit and seeder share. */
#include "library/engines/compute/compute.h"

#include <stdlib.h>

glc_status glc_compute_row_words(const glc_compute *compute, const char *name, size_t words,
                                 glc_buffer **out) {
    *out = glc_alloc(compute->gl->ctx, compute->chunk_count, sizeof **out);
    if (!*out) return GLC_ERR_MEMORY;
    for (size_t c = 0; c < compute->chunk_count; c++)
        GLC_TRY(glc_buffer_create(compute->gl, name,
                                  compute->chunks[c].count * words * sizeof(uint32_t), *out + c));
    return GLC_OK;
}

void glc_compute_free_row_words(const glc_compute *compute, glc_buffer *buffers) {
    for (size_t c = 0; buffers && c < compute->chunk_count; c++)
        glc_buffer_destroy(compute->gl, &buffers[c]);
    free(buffers);
}

glc_status glc_compute_read_row_words(const glc_compute *compute, const glc_buffer *buffers,
                                      void *words) {
    for (size_t c = 0; c < compute->chunk_count; c++)
        GLC_TRY(glc_download(compute->gl, &buffers[c],
                             (char *)words + compute->chunks[c].first * sizeof(uint32_t)));
    return GLC_OK;
}

glc_status glc_compute_write_centers(const glc_compute *compute, const float *centers, size_t count,
                                     const glc_buffer *to) {
    const size_t d = compute->base.rows->d;
    return glc_upload_rows(compute->gl, centers, count, d, d, to);
}

size_t glc_compute_most_centers(const glc_compute *compute, size_t count) {
    const size_t steps = compute->chunks[0].count * compute->groups * 4;
    return glc_gl_work(compute->gl, (double)steps * (double)count) / steps;
}

glc_defines glc_compute_defines(const glc_compute *compute) {
    glc_defines defines = {.length = 0};
    glc_define(&defines, "ROW_VEC4S", (long)compute->groups);
    glc_define(&defines, "METRIC", compute->base.rows->metric);
    return defines;
}

void glc_compute_define_weighted(const glc_compute *compute, glc_defines *defines) {
    glc_define(defines, "WEIGHTED", compute->base.rows->weights != NULL);
}

void glc_compute_bind_chunk(const glc_chunk *chunk) {
    glc_buffer_bind(&chunk->points, GLC_BIND_POINTS);
    glc_buffer_bind(&chunk->weights, GLC_BIND_WEIGHTS);
    glUniform1i(GLC_AT_ROWS, (GLint)chunk->count);
}

glc_status glc_compute_fill(const glc_compute *compute, const glc_buffer *buffer, size_t bytes,
                            int32_t word) {
    enum { FILL_WORKGROUP = 256, MOST_WORKGROUPS = 8192 };
    glc_defines defines = {.length = 0};
    glc_define(&defines, "WORKGROUP", FILL_WORKGROUP);
    GLuint program = 0;
    GLC_TRY(glc_program_get(compute->gl, "compute/fill.comp", &defines, &program));
    glc_gl_begin_pass(compute->gl, "fill a buffer");
    glUseProgram(program);
    glc_buffer_bind(buffer, GLC_BIND_LISTS);
    glUniform1i(GLC_AT_ROWS, (GLint)(bytes / 4));
    glUniform1i(GLC_AT_CHOICE, word);
    glDispatchCompute((GLuint)glc_min(glc_div_up(bytes / 4, FILL_WORKGROUP), MOST_WORKGROUPS), 1,
                      1);
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
    return GLC_OK;
}

void glc_compute_barrier(void) {
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

size_t glc_compute_totals_bytes(const glc_compute *compute) {
    return glc_div_up(compute->chunks[0].count, compute->segment_rows) * sizeof(glc_exact);
}

glc_status glc_compute_segment_totals(const glc_compute *compute, const glc_buffer *dist2,
                                      const glc_buffer *scratch, glc_exact *totals) {
    glc_defines defines = {.length = 0};
    glc_compute_define_weighted(compute, &defines);
    glc_define(&defines, "SEGMENT_ROWS", (long)compute->segment_rows);
    GLuint program = 0;
    GLC_TRY(glc_program_get(compute->gl, "compute/potential.comp", &defines, &program));
    glUseProgram(program);
    glc_buffer_bind(scratch, GLC_BIND_SUMS);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        const glc_chunk *chunk = &compute->chunks[c];
        const size_t segments = glc_div_up(chunk->count, compute->segment_rows);
        glc_compute_bind_chunk(chunk);
        glc_buffer_bind(&dist2[c], GLC_BIND_DIST2);
        glc_gl_begin_pass(compute->gl, "sum weight x dist2");
        glDispatchCompute((GLuint)segments, 1, 1);
        glc_gl_end_pass(compute->gl);
        glc_compute_barrier();
        GLC_TRY(glc_download_part(compute->gl, scratch, 0, segments * sizeof *totals,
                                  totals + chunk->first / compute->segment_rows));
    }
    return GLC_OK;
}
