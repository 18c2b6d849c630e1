/* Screening conformations: the bounds go up, and come back cleared where rmsd_screen.comp is sure.
 */
#include "library/engines/screen.h"
#include "library/engines/compute/compute.h"

#include <stdlib.h>

enum { WORKGROUP_ROWS = 64 };

typedef struct compute_screen {
    glc_screen base;
    GLuint program;
    glc_buffer center;
    glc_buffer *bounds; /* for each chunk */
} compute_screen;

static glc_status create(glc_points *points, glc_screen **out) {
    const glc_compute *compute = (glc_compute *)points;
    compute_screen *screen = glc_alloc(points->ctx, 1, sizeof *screen);
    if (!screen) return GLC_ERR_MEMORY;
    *out = &screen->base;
    screen->base.points = points;
    GLC_TRY(glc_buffer_create(compute->gl, "new center", 16 * compute->groups, &screen->center));
    GLC_TRY(glc_compute_row_words(compute, "deviation to beat", 1, &screen->bounds));
    glc_defines defines = glc_compute_defines(compute);
    glc_define(&defines, "ATOMS", (long)(points->rows->d / 3));
    return glc_program_get(compute->gl, "compute/rmsd_screen.comp", &defines, &screen->program);
}

static void destroy(glc_screen *base) {
    compute_screen *screen = (compute_screen *)base;
    const glc_compute *compute = (glc_compute *)base->points;
    glc_buffer_destroy(compute->gl, &screen->center);
    glc_compute_free_row_words(compute, screen->bounds);
    free(screen);
}

static glc_status run(glc_screen *base, const float *center, float *bounds) {
    const compute_screen *screen = (compute_screen *)base;
    const glc_compute *compute = (glc_compute *)base->points;
    GLC_TRY(glc_compute_write_centers(compute, center, 1, &screen->center));
    glc_gl_begin_pass(compute->gl, "screen conformations");
    glUseProgram(screen->program);
    glc_buffer_bind(&screen->center, GLC_BIND_CENTERS);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        const glc_chunk *chunk = &compute->chunks[c];
        glc_buffer_write(&screen->bounds[c], 0, chunk->count * sizeof *bounds,
                         bounds + chunk->first);
        glc_compute_bind_chunk(chunk);
        glc_buffer_bind(&screen->bounds[c], GLC_BIND_DIST2);
        glDispatchCompute((GLuint)glc_div_up(chunk->count, WORKGROUP_ROWS), 1, 1);
    }
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
    return glc_compute_read_row_words(compute, screen->bounds, bounds);
}

const glc_screen_ops glc_compute_screen_ops = {create, destroy, run};
