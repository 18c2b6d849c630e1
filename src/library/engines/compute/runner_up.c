/* Runners-up on the GPU, a page of centers at a time. */
#include "library/engines/runner_up.h"

#include "library/engines/compute/compute.h"

enum { WORKGROUP_ROWS = 256, UNROLLED = 8 };

typedef struct buffers {
    glc_buffer centers;
    glc_buffer *winners, *seconds, *least; /* for each chunk */
} buffers;

/* The most centers that one dispatch may take. */
static size_t page_size(const glc_compute *compute, size_t k) {
    const glc_gl_limits *limits = &compute->gl->limits;
    const size_t by_loops = UNROLLED * (limits->loop_steps / (compute->groups + 2));
    const size_t by_work = glc_compute_most_centers(compute, k);
    const size_t by_size = limits->block_bytes / (16 * compute->groups);
    return glc_max(1, glc_min(glc_min(k, by_size), glc_min(by_loops, by_work)));
}

static glc_status prepare(const glc_compute *compute, const int32_t *winners, size_t page,
                          buffers *b) {
    GLC_TRY(glc_buffer_create(compute->gl, "centers", page * compute->groups * 16, &b->centers));
    GLC_TRY(glc_compute_row_words(compute, "labels", 1, &b->winners));
    GLC_TRY(glc_compute_row_words(compute, "runners-up", 1, &b->seconds));
    GLC_TRY(glc_compute_row_words(compute, "their dist2", 1, &b->least));
    for (size_t c = 0; c < compute->chunk_count; c++)
        glc_buffer_write(&b->winners[c], 0, compute->chunks[c].count * sizeof *winners,
                         winners + compute->chunks[c].first);

    glc_defines defines = glc_compute_defines(compute);
    glc_define_each(&defines, "CENTER", UNROLLED);
    GLuint program = 0;
    GLC_TRY(glc_program_get(compute->gl, "compute/runner_up.comp", &defines, &program));
    glUseProgram(program);
    return GLC_OK;
}

static glc_status compete(const glc_compute *compute, const buffers *b, const float *centers,
                          size_t first, size_t count) {
    GLC_TRY(glc_compute_write_centers(compute, centers + first * compute->base.rows->d, count,
                                      &b->centers));
    glc_gl_begin_pass(compute->gl, "find second nearest centers");
    glc_buffer_bind(&b->centers, GLC_BIND_CENTERS);
    glUniform2i(GLC_AT_PAGE, (GLint)first, (GLint)count);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        glc_compute_bind_chunk(&compute->chunks[c]);
        glc_buffer_bind(&b->winners[c], GLC_BIND_LABELS);
        glc_buffer_bind(&b->seconds[c], GLC_BIND_LISTS);
        glc_buffer_bind(&b->least[c], GLC_BIND_DIST2);
        glDispatchCompute((GLuint)glc_div_up(compute->chunks[c].count, WORKGROUP_ROWS), 1, 1);
        glFlush();
    }
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
    return GLC_OK;
}

glc_status glc_compute_runners_up(glc_points *points, const glc_contest *contest,
                                  int32_t *seconds) {
    const glc_compute *compute = (glc_compute *)points;
    const size_t page = page_size(compute, contest->k);
    buffers b = {.winners = NULL};
    glc_status status = prepare(compute, contest->winners, page, &b);
    for (size_t first = 0; first < contest->k && status == GLC_OK; first += page)
        status = compete(compute, &b, contest->centers, first, glc_min(page, contest->k - first));
    if (status == GLC_OK) status = glc_compute_read_row_words(compute, b.seconds, seconds);
    glc_compute_free_row_words(compute, b.winners);
    glc_compute_free_row_words(compute, b.seconds);
    glc_compute_free_row_words(compute, b.least);
    glc_buffer_destroy(compute->gl, &b.centers);
    return status;
}
