/* Seeding on the GPU. D stays there; the host reads each segment's potential. */
#include "library/engines/seeder.h"
#include "library/engines/compute/compute.h"

#include <stdlib.h>

enum { WORKGROUP_ROWS = 256 };

typedef struct compute_seeder {
    glc_seeder base;
    const glc_compute *compute;
    glc_buffer *least; /* D, for each chunk */
    glc_buffer centers, totals, gains;
} compute_seeder;

static glc_status create(glc_points *points, glc_seeder **out) {
    const glc_compute *compute = (glc_compute *)points;
    compute_seeder *seeder = glc_alloc(points->ctx, 1, sizeof *seeder);
    if (!seeder) return GLC_ERR_MEMORY;
    *out = &seeder->base;
    seeder->compute = compute;
    const size_t segments = glc_div_up(points->rows->n, compute->segment_rows);
    seeder->base = (glc_seeder){points, compute->segment_rows, segments,
                                glc_alloc(points->ctx, segments, sizeof(glc_exact))};
    if (!seeder->base.potentials) return GLC_ERR_MEMORY;
    GLC_TRY(glc_compute_row_words(compute, "squared distance to nearest seed", 1, &seeder->least));
    for (size_t c = 0; c < compute->chunk_count; c++)
        glc_buffer_fill(&seeder->least[c], GLC_GREATEST_FLOAT_BITS);
    GLC_TRY(glc_buffer_create(compute->gl, "candidate seeds",
                              compute->groups * 16 * GLC_MAX_CANDIDATES, &seeder->centers));
    GLC_TRY(glc_buffer_create(compute->gl, "potential by segment",
                              glc_compute_totals_bytes(compute), &seeder->totals));
    return glc_buffer_create(compute->gl, "gains", GLC_MAX_CANDIDATES * sizeof(glc_exact),
                             &seeder->gains);
}

static void destroy(glc_seeder *base) {
    compute_seeder *seeder = (compute_seeder *)base;
    if (!seeder) return;
    glc_compute_free_row_words(seeder->compute, seeder->least);
    glc_buffer_destroy(seeder->compute->gl, &seeder->centers);
    glc_buffer_destroy(seeder->compute->gl, &seeder->totals);
    glc_buffer_destroy(seeder->compute->gl, &seeder->gains);
    free(base->potentials);
    free(seeder);
}

/* Runs a pass that measures every row against a few centers. */
static glc_status run_pass(const compute_seeder *seeder, const char *file, const float *centers,
                           size_t count) {
    const glc_compute *compute = seeder->compute;
    glc_defines defines = glc_compute_defines(compute);
    glc_define_each(&defines, "CANDIDATE", count);
    GLuint program = 0;
    GLC_TRY(glc_program_get(compute->gl, file, &defines, &program));
    GLC_TRY(glc_compute_write_centers(compute, centers, count, &seeder->centers));
    glc_gl_begin_pass(compute->gl, "k-means++: %s", file);
    glUseProgram(program);
    glc_buffer_bind(&seeder->centers, GLC_BIND_CENTERS);
    glc_buffer_bind(&seeder->gains, GLC_BIND_SUMS);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        glc_compute_bind_chunk(&compute->chunks[c]);
        glc_buffer_bind(&seeder->least[c], GLC_BIND_DIST2);
        glDispatchCompute((GLuint)glc_div_up(compute->chunks[c].count, WORKGROUP_ROWS), 1, 1);
        if (compute->chunk_count > 1) glFlush();
    }
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
    return GLC_OK;
}

static glc_status take(glc_seeder *base, const float *center) {
    const compute_seeder *seeder = (compute_seeder *)base;
    GLC_TRY(run_pass(seeder, "compute/seed_take.comp", center, 1));
    return glc_compute_segment_totals(seeder->compute, seeder->least, &seeder->totals,
                                      base->potentials);
}

static glc_status find_gains(glc_seeder *base, const float *candidates, size_t count,
                             glc_exact *gains) {
    const compute_seeder *seeder = (compute_seeder *)base;
    glc_buffer_fill(&seeder->gains, 0);
    GLC_TRY(run_pass(seeder, "compute/seed_gains.comp", candidates, count));
    return glc_download_part(seeder->compute->gl, &seeder->gains, 0, count * sizeof *gains, gains);
}

static glc_status read_segment(glc_seeder *base, size_t segment, float *dist2) {
    const compute_seeder *seeder = (compute_seeder *)base;
    const glc_compute *compute = seeder->compute;
    const size_t first = segment * base->segment_rows;
    const size_t count = glc_min(base->segment_rows, base->points->rows->n - first);
    return glc_download_part(compute->gl, &seeder->least[first / compute->chunk_rows],
                             first % compute->chunk_rows * sizeof *dist2, count * sizeof *dist2,
                             dist2);
}

const glc_seeder_ops glc_compute_seeder_ops = {
    .create = create,
    .destroy = destroy,
    .take = take,
    .gains = find_gains,
    .read_segment = read_segment,
};
