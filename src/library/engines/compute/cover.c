/* A cover on the GPU. Owners and D stay there; for each center the host sends the limits, and reads
 * every workgroup's farthest row. */
#include "library/engines/cover.h"

#include "library/engines/compute/compute.h"

#include <stdlib.h>

enum { WORKGROUP = 256 };

/* As cover_take.comp writes it. */
typedef struct finalist {
    float dist2;
    uint32_t row;
} finalist;

typedef struct compute_cover {
    glc_cover base;
    GLuint program;
    size_t group_rows;
    glc_buffer center, limits, finalists;
    glc_buffer *least, *owners; /* for each chunk */
    finalist *found;
} compute_cover;

static glc_status create(glc_points *points, size_t most, glc_cover **out) {
    const glc_compute *compute = (glc_compute *)points;
    glc_gl *gl = compute->gl;
    compute_cover *cover = glc_alloc(points->ctx, 1, sizeof *cover);
    if (!cover) return GLC_ERR_MEMORY;
    *out = &cover->base;
    cover->base = (glc_cover){.ops = &glc_compute_cover_ops, .points = points};
    /* Wide rows are few, and would make too few workgroups. */
    const size_t turns = compute->groups <= 16 ? 4 : 1;
    cover->group_rows = turns * WORKGROUP;
    const size_t groups = glc_div_up(compute->chunks[0].count, cover->group_rows);
    cover->found = glc_alloc(points->ctx, groups, sizeof(finalist));
    if (!cover->found) return GLC_ERR_MEMORY;
    GLC_TRY(glc_buffer_create(gl, "new center", 16 * compute->groups, &cover->center));
    GLC_TRY(glc_buffer_create(gl, "limits", most * sizeof(float), &cover->limits));
    GLC_TRY(glc_buffer_create(gl, "farthest rows", groups * sizeof(finalist), &cover->finalists));
    GLC_TRY(glc_compute_row_words(compute, "dist2 to owner", 1, &cover->least));
    GLC_TRY(glc_compute_row_words(compute, "owners", 1, &cover->owners));
    glc_defines defines = glc_compute_defines(compute);
    glc_define_each(&defines, "TURN", turns);
    return glc_program_get(gl, "compute/cover_take.comp", &defines, &cover->program);
}

static void destroy(glc_cover *base) {
    compute_cover *cover = (compute_cover *)base;
    const glc_compute *compute = (glc_compute *)base->points;
    glc_buffer_destroy(compute->gl, &cover->center);
    glc_buffer_destroy(compute->gl, &cover->limits);
    glc_buffer_destroy(compute->gl, &cover->finalists);
    glc_compute_free_row_words(compute, cover->least);
    glc_compute_free_row_words(compute, cover->owners);
    free(cover->found);
    free(cover);
}

static glc_status take_chunk(const compute_cover *cover, size_t c, glc_farthest *farthest) {
    const glc_compute *compute = (glc_compute *)cover->base.points;
    const glc_chunk *chunk = &compute->chunks[c];
    const size_t groups = glc_div_up(chunk->count, cover->group_rows);
    glc_gl_begin_pass(compute->gl, "hand rows to a new center");
    glc_compute_bind_chunk(chunk);
    glc_buffer_bind(&cover->least[c], GLC_BIND_DIST2);
    glc_buffer_bind(&cover->owners[c], GLC_BIND_LABELS);
    glDispatchCompute((GLuint)groups, 1, 1);
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
    GLC_TRY(glc_download_part(compute->gl, &cover->finalists, 0, groups * sizeof(finalist),
                              cover->found));
    for (const finalist *f = cover->found; f < cover->found + groups; f++)
        if (f->dist2 > farthest->dist2) *farthest = (glc_farthest){chunk->first + f->row, f->dist2};
    return GLC_OK;
}

static glc_status take(glc_cover *base, const float *center, glc_farthest *farthest) {
    const compute_cover *cover = (compute_cover *)base;
    const glc_compute *compute = (glc_compute *)base->points;
    GLC_TRY(glc_compute_write_centers(compute, center, 1, &cover->center));
    if (base->taken > 0)
        glc_buffer_write(&cover->limits, 0, base->taken * sizeof(float), base->limits);
    glUseProgram(cover->program);
    glUniform1i(GLC_AT_CHOICE, (GLint)base->taken);
    glc_buffer_bind(&cover->center, GLC_BIND_CENTERS);
    glc_buffer_bind(&cover->limits, GLC_BIND_SUMS);
    glc_buffer_bind(&cover->finalists, GLC_BIND_LISTS);
    *farthest = (glc_farthest){0, -1};
    for (size_t c = 0; c < compute->chunk_count; c++) GLC_TRY(take_chunk(cover, c, farthest));
    return GLC_OK;
}

static glc_status read_rows(glc_cover *base, int32_t *owners, float *dist2) {
    const compute_cover *cover = (compute_cover *)base;
    const glc_compute *compute = (glc_compute *)base->points;
    GLC_TRY(glc_compute_read_row_words(compute, cover->owners, owners));
    return dist2 ? glc_compute_read_row_words(compute, cover->least, dist2) : GLC_OK;
}

const glc_cover_ops glc_compute_cover_ops = {create, destroy, take, read_rows};
