/* Every row against a run of rows, reduced on the GPU. */
#include "library/engines/compute/compute.h"
#include "library/engines/distances.h"

enum { WORKGROUP_ROWS = 256, UNROLLED = 8, OUTPUTS = 3 };

typedef struct buffers {
    glc_buffer centers, weights;
    glc_buffer *outputs[OUTPUTS]; /* sum, least and greatest, for each chunk */
} buffers;

static glc_status prepare(const glc_compute *compute, size_t step, buffers *b) {
    const char *const names[OUTPUTS] = {"sum of distances", "least dist2", "greatest dist2"};
    const uint32_t start[OUTPUTS] = {0, GLC_GREATEST_FLOAT_BITS, 0};
    for (size_t o = 0; o < OUTPUTS; o++) {
        GLC_TRY(glc_compute_row_words(compute, names[o], 1, &b->outputs[o]));
        for (size_t c = 0; c < compute->chunk_count; c++)
            glc_buffer_fill(&b->outputs[o][c], start[o]);
    }
    GLC_TRY(
        glc_buffer_create(compute->gl, "a run of rows", step * compute->groups * 16, &b->centers));
    GLC_TRY(glc_buffer_create(compute->gl, "its weights", step * sizeof(float), &b->weights));

    glc_defines defines = glc_compute_defines(compute);
    glc_define_each(&defines, "CENTER", UNROLLED);
    GLuint program = 0;
    GLC_TRY(glc_program_get(compute->gl, "compute/reach.comp", &defines, &program));
    glUseProgram(program);
    glc_buffer_bind(&b->centers, GLC_BIND_CENTERS);
    glc_buffer_bind(&b->weights, GLC_BIND_SUMS);
    return GLC_OK;
}

static glc_status extend(const glc_compute *compute, const buffers *b, const float *run,
                         const float *weights, size_t count) {
    const GLuint bindings[OUTPUTS] = {GLC_BIND_LABELS, GLC_BIND_LISTS, GLC_BIND_DIST2};
    GLC_TRY(glc_compute_write_centers(compute, run, count, &b->centers));
    glc_buffer_write(&b->weights, 0, count * sizeof *weights, weights);
    glc_gl_begin_pass(compute->gl, "measure all rows against a run");
    glUniform2i(GLC_AT_PAGE, 0, (GLint)count);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        glc_compute_bind_chunk(&compute->chunks[c]);
        for (size_t o = 0; o < OUTPUTS; o++) glc_buffer_bind(&b->outputs[o][c], bindings[o]);
        glDispatchCompute((GLuint)glc_div_up(compute->chunks[c].count, WORKGROUP_ROWS), 1, 1);
        glFlush();
    }
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
    return GLC_OK;
}

/* The most of a run that one dispatch may take. */
static size_t step_size(const glc_compute *compute, size_t count) {
    const glc_gl_limits *limits = &compute->gl->limits;
    const size_t by_loops = UNROLLED * (limits->loop_steps / (compute->groups + 2));
    const size_t by_work = glc_compute_most_centers(compute, count);
    const size_t by_size = limits->block_bytes / (16 * compute->groups);
    return glc_max(1, glc_min(glc_min(count, by_size), glc_min(by_loops, by_work)));
}

glc_status glc_compute_reach(glc_points *points, const float *run, const float *weights,
                             size_t count, const glc_reach *reach) {
    const glc_compute *compute = (glc_compute *)points;
    const size_t step = step_size(compute, count);
    buffers b = {.outputs = {NULL}};
    glc_status status = prepare(compute, step, &b);
    for (size_t first = 0; first < count && status == GLC_OK; first += step)
        status = extend(compute, &b, run + first * points->rows->d, weights + first,
                        glc_min(step, count - first));
    float *const results[OUTPUTS] = {reach->sum, reach->least, reach->greatest};
    for (size_t o = 0; o < OUTPUTS; o++) {
        if (status == GLC_OK)
            status = glc_compute_read_row_words(compute, b.outputs[o], results[o]);
        glc_compute_free_row_words(compute, b.outputs[o]);
    }
    glc_buffer_destroy(compute->gl, &b.centers);
    glc_buffer_destroy(compute->gl, &b.weights);
    return status;
}
