/* Affinities on the GPU. The keys stay there; for each move the host names a row, and reads every
 * workgroup's extremes. */
#include "library/engines/affinity.h"

#include "library/engines/compute/compute.h"

#include <stdlib.h>

enum { WORKGROUP = 256, AT_SCALE = GLC_AT_SUM_LOW, AT_MOVING = GLC_AT_PAGE };

/* As affinity.comp writes them: two for each workgroup, the second with its key inverted. */
typedef struct finalist {
    uint32_t low, high, row, padding;
} finalist;

typedef struct compute_affinities {
    glc_affinities base;
    GLuint program;
    size_t group_rows;
    glc_buffer *keys; /* for each chunk */
    glc_buffer finalists;
    finalist *found;
} compute_affinities;

static glc_status create(glc_points *points, float scale, glc_affinities **out) {
    const glc_compute *compute = (glc_compute *)points;
    compute_affinities *a = glc_alloc(points->ctx, 1, sizeof *a);
    if (!a) return GLC_ERR_MEMORY;
    *out = &a->base;
    a->base = (glc_affinities){points, scale};
    /* Wide rows are few, and would make too few workgroups. */
    const size_t turns = compute->groups <= 16 ? 2 : 1;
    a->group_rows = turns * WORKGROUP;
    const size_t count = 2 * glc_div_up(compute->chunks[0].count, a->group_rows);
    a->found = glc_alloc(points->ctx, count, sizeof(finalist));
    if (!a->found) return GLC_ERR_MEMORY;
    GLC_TRY(glc_buffer_create(compute->gl, "extremes", count * sizeof(finalist), &a->finalists));
    GLC_TRY(glc_compute_row_words(compute, "affinities", 2, &a->keys));
    glc_defines defines = glc_compute_defines(compute);
    glc_define_each(&defines, "TURN", turns);
    return glc_program_get(compute->gl, "compute/affinity.comp", &defines, &a->program);
}

static void destroy(glc_affinities *base) {
    compute_affinities *a = (compute_affinities *)base;
    if (!a) return;
    const glc_compute *compute = (glc_compute *)base->points;
    glc_buffer_destroy(compute->gl, &a->finalists);
    glc_compute_free_row_words(compute, a->keys);
    free(a->found);
    free(a);
}

static int64_t key_of(uint32_t high, uint32_t low) {
    return (int64_t)((uint64_t)high << 32 | low);
}

static glc_status update_chunk(const compute_affinities *a, size_t c, glc_extremes *found) {
    const glc_compute *compute = (glc_compute *)a->base.points;
    const glc_chunk *chunk = &compute->chunks[c];
    const size_t groups = glc_div_up(chunk->count, a->group_rows);
    glc_gl_begin_pass(compute->gl, "update affinities");
    glc_compute_bind_chunk(chunk);
    glc_buffer_bind(&a->keys[c], GLC_BIND_SUMS);
    glDispatchCompute((GLuint)groups, 1, 1);
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
    GLC_TRY(
        glc_download_part(compute->gl, &a->finalists, 0, 2 * groups * sizeof(finalist), a->found));
    for (const finalist *f = a->found; f < a->found + 2 * groups; f += 2)
        glc_extremes_include(
            found, (glc_extremes){key_of(f[0].high, f[0].low), key_of(~f[1].high, ~f[1].low),
                                  chunk->first + f[0].row, chunk->first + f[1].row});
    return GLC_OK;
}

static glc_status move_row(glc_affinities *base, glc_move move, size_t row, glc_extremes *found) {
    const compute_affinities *a = (compute_affinities *)base;
    const glc_compute *compute = (glc_compute *)base->points;
    const size_t home = row / compute->chunk_rows;
    const GLint place = (GLint)(row % compute->chunk_rows);
    glUseProgram(a->program);
    glUniform1i(GLC_AT_CHOICE, (GLint)move);
    glUniform2f(AT_SCALE, base->scale, GLC_MOST_STEPS / base->scale);
    glc_buffer_bind(&compute->chunks[home].points, GLC_BIND_CENTERS);
    glc_buffer_bind(&a->finalists, GLC_BIND_LISTS);
    *found = GLC_NO_EXTREMES;
    for (size_t c = 0; c < compute->chunk_count; c++) {
        glUniform2i(AT_MOVING, place, c == home ? place : -1);
        GLC_TRY(update_chunk(a, c, found));
    }
    return GLC_OK;
}

const glc_affinity_ops glc_compute_affinity_ops = {create, destroy, move_row};
