/* A seeder on the GPU. D and the nearest seeds stay there. The host sends the limits, and reads the
 * gains, and each segment's potential or each workgroup's farthest row. Most steps of
 * k-means++ go through seed_queue.c instead. */
#include "library/engines/seeder.h"

#include "library/engines/compute/seed_queue.h"

#include <stdlib.h>

enum { WORKGROUP = 256, SEED_BITS = 0xFFFF }; /* as in seed_rows.glsl */

/* As seed_add.comp writes it. */
typedef struct group_farthest {
    float dist2;
    uint32_t row;
} group_farthest;

typedef struct compute_seeder {
    glc_seeder base;
    const glc_compute *compute;
    size_t turns;                /* rows for each invocation */
    glc_buffer *least, *nearest; /* for each chunk */
    glc_buffer centers, limits, gains;
    glc_buffer summary; /* of one chunk */
    group_farthest *farthest;
    bool has_planned;
    glc_seed_queue *queue; /* NULL if the plan has none */
} compute_seeder;

static size_t workgroups(const compute_seeder *seeder, size_t chunk) {
    return glc_div_up(seeder->compute->chunks[chunk].count, seeder->turns * WORKGROUP);
}

static glc_status create(glc_points *points, glc_seeds *seeds, glc_seeder **out) {
    const glc_compute *compute = (glc_compute *)points;
    glc_gl *gl = compute->gl;
    GLC_TRY(glc_seeder_alloc(points, seeds, sizeof(compute_seeder), compute->segment_rows, out));
    compute_seeder *seeder = (compute_seeder *)*out;
    seeder->compute = compute;
    seeder->turns = compute->groups <= 16 ? 4 : 1; /* wide rows would make too few workgroups */
    GLC_TRY(glc_compute_row_words(compute, "dist2 to nearest seed", 1, &seeder->least));
    GLC_TRY(glc_compute_row_words(compute, "nearest seed", 1, &seeder->nearest));
    const size_t offers = seeder->base.potentials ? GLC_MAX_CANDIDATES : 1;
    GLC_TRY(glc_buffer_create(gl, "new seeds", offers * 16 * compute->groups, &seeder->centers));
    GLC_TRY(glc_buffer_create(gl, "seeds' limits", seeds->most * sizeof(float), &seeder->limits));
    if (seeder->base.potentials) {
        GLC_TRY(glc_buffer_create(gl, "gains", offers * sizeof(glc_exact), &seeder->gains));
        return glc_buffer_create(gl, "potential by segment", glc_compute_totals_bytes(compute),
                                 &seeder->summary);
    }
    const size_t bytes = workgroups(seeder, 0) * sizeof(group_farthest);
    seeder->farthest = glc_alloc(points->ctx, 1, bytes);
    if (!seeder->farthest) return GLC_ERR_MEMORY;
    return glc_buffer_create(gl, "farthest rows", bytes, &seeder->summary);
}

static void destroy(glc_seeder *base) {
    compute_seeder *seeder = (compute_seeder *)base;
    const glc_compute *compute = (glc_compute *)base->points;
    glc_seed_queue_destroy(seeder->queue);
    glc_compute_free_row_words(compute, seeder->least);
    glc_compute_free_row_words(compute, seeder->nearest);
    glc_buffer_destroy(compute->gl, &seeder->centers);
    glc_buffer_destroy(compute->gl, &seeder->limits);
    glc_buffer_destroy(compute->gl, &seeder->gains);
    glc_buffer_destroy(compute->gl, &seeder->summary);
    free(seeder->farthest);
    glc_seeder_free(base);
}

static glc_status read_farthest(compute_seeder *seeder, size_t chunk) {
    const size_t count = workgroups(seeder, chunk);
    const size_t first = seeder->compute->chunks[chunk].first;
    GLC_TRY(glc_download_part(seeder->compute->gl, &seeder->summary, 0,
                              count * sizeof(group_farthest), seeder->farthest));
    for (const group_farthest *f = seeder->farthest; f < seeder->farthest + count; f++)
        if (f->dist2 > seeder->base.farthest.dist2)
            seeder->base.farthest = (glc_farthest){first + f->row, f->dist2};
    return GLC_OK;
}

/* Measures against a few centers the rows that `candidate` won, or else those in doubt. */
static glc_status run_pass(compute_seeder *seeder, const char *file, const float *centers,
                           size_t count, int candidate) {
    const glc_compute *compute = seeder->compute;
    const glc_seeds *seeds = seeder->base.seeds;
    glc_defines defines = glc_compute_defines(compute);
    glc_compute_define_weighted(compute, &defines);
    glc_define_each(&defines, "CANDIDATE", count);
    glc_define(&defines, "TURNS", (long)seeder->turns);
    glc_define(&defines, "FARTHEST", seeder->farthest != NULL);
    GLuint program = 0;
    GLC_TRY(glc_program_get(compute->gl, file, &defines, &program));
    GLC_TRY(glc_compute_write_centers(compute, centers, count, &seeder->centers));
    if (seeds->count > 0 && candidate == GLC_NO_CANDIDATE)
        glc_buffer_write(&seeder->limits, 0, seeds->count * sizeof(float), seeds->limits);
    glUseProgram(program);
    glUniform2i(GLC_AT_CHOICE, (GLint)seeds->count, candidate);
    glc_buffer_bind(&seeder->centers, GLC_BIND_CENTERS);
    glc_buffer_bind(&seeder->limits, GLC_BIND_LISTS);
    glc_buffer_bind(seeder->farthest ? &seeder->summary : &seeder->gains, GLC_BIND_SUMS);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        glc_gl_begin_pass(compute->gl, "seeding: %s", file);
        glc_compute_bind_chunk(&compute->chunks[c]);
        glc_buffer_bind(&seeder->least[c], GLC_BIND_DIST2);
        glc_buffer_bind(&seeder->nearest[c], GLC_BIND_LABELS);
        glDispatchCompute((GLuint)workgroups(seeder, c), 1, 1);
        if (seeder->farthest || c + 1 == compute->chunk_count) glc_compute_barrier();
        glc_gl_end_pass(compute->gl);
        if (seeder->farthest) GLC_TRY(read_farthest(seeder, c));
        if (compute->chunk_count > 1) glFlush();
    }
    return GLC_OK;
}

static glc_status add(glc_seeder *base, const float *center, int candidate) {
    compute_seeder *seeder = (compute_seeder *)base;
    base->farthest = (glc_farthest){0, -1};
    GLC_TRY(run_pass(seeder, "compute/seed_add.comp", center, 1, candidate));
    if (!base->potentials) return GLC_OK;
    return glc_compute_segment_totals(seeder->compute, seeder->least, &seeder->summary,
                                      base->potentials);
}

static glc_status find_gains(glc_seeder *base, const float *candidates, size_t count,
                             glc_exact *gains) {
    compute_seeder *seeder = (compute_seeder *)base;
    glc_buffer_fill(&seeder->gains, 0);
    GLC_TRY(run_pass(seeder, "compute/seed_gains.comp", candidates, count, GLC_NO_CANDIDATE));
    return glc_download_part(seeder->compute->gl, &seeder->gains, 0, count * sizeof *gains, gains);
}

static glc_status advance(glc_seeder *base, size_t candidates, glc_random random) {
    compute_seeder *seeder = (compute_seeder *)base;
    if (!seeder->has_planned)
        GLC_TRY(glc_seed_queue_create(base, candidates, seeder->least, seeder->nearest,
                                      &seeder->queue));
    seeder->has_planned = true;
    const size_t before = base->seeds->count;
    if (seeder->queue) GLC_TRY(glc_seed_queue_run(seeder->queue, random));
    if (base->seeds->count == before) return GLC_OK;
    return glc_compute_segment_totals(seeder->compute, seeder->least, &seeder->summary,
                                      base->potentials);
}

static glc_status read_rows(glc_seeder *base, int32_t *nearest, float *dist2) {
    const compute_seeder *seeder = (compute_seeder *)base;
    GLC_TRY(glc_compute_read_row_words(seeder->compute, seeder->nearest, nearest));
    for (size_t i = 0; base->potentials && i < base->points->rows->n; i++) nearest[i] &= SEED_BITS;
    return dist2 ? glc_compute_read_row_words(seeder->compute, seeder->least, dist2) : GLC_OK;
}

static glc_status read_segment(glc_seeder *base, size_t segment, float *dist2) {
    const compute_seeder *seeder = (compute_seeder *)base;
    const glc_compute *compute = seeder->compute;
    const size_t first = segment * base->segment_rows;
    return glc_download_part(compute->gl, &seeder->least[first / compute->chunk_rows],
                             first % compute->chunk_rows * sizeof *dist2,
                             glc_segment_size(base, segment) * sizeof *dist2, dist2);
}

const glc_seeder_ops glc_compute_seeder_ops = {create,    destroy,      add,    find_gains,
                                               read_rows, read_segment, advance};
