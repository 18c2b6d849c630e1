#include "library/engines/compute/cells.h"

#include "library/core/distance/rule.h"

#include <stdlib.h>

enum {
    MAX_AXES = 4,
    MAX_CENTERS = 1 << 13, /* as CENTER_BITS in list_cells.comp */
    MAX_SIDE_BITS = 9,
    LEAST_CENTERS = 16,    /* fewer are measured as quickly as a row is read */
    LEAST_STEPS = 1 << 26, /* n k d; a plain step below it is over before these passes start */
    ROWS_PER_CELL = 16,
    CELLS_PER_CENTER = 1024,
    CELL_BYTES = 16,
    LONG_BYTES = 64, /* for each cell, on average, in the long lists */
    SAMPLE = 512,
    WORKGROUP = 256, /* of assign_cells.comp */
    INVOCATION_ROWS = 2,
    WORKGROUP_ROWS = WORKGROUP * INVOCATION_ROWS,
    SHARED_CENTERS = 256,  /* more would take longer to copy than that saves */
    TRIAL_ASSIGNMENTS = 16 /* after which tests go on to the other shortcuts */
};

/* As in shaders/compute/cells.glsl. */
typedef struct grid_header {
    uint32_t long_entries, lengths, unused[2];
    float edges[];
} grid_header;

static size_t axes_of(const glc_cells *cells) {
    return cells->compute->base.rows->d;
}

static size_t count_of(const glc_cells *cells, int side_bits) {
    return (size_t)1 << ((size_t)side_bits * axes_of(cells));
}

static size_t header_bytes(const glc_cells *cells) {
    return sizeof(grid_header) + (2 * axes_of(cells) * sizeof(float) << cells->side_bits);
}

static size_t grid_bytes(const glc_cells *cells) {
    return header_bytes(cells) + count_of(cells, cells->side_bits) * (CELL_BYTES + LONG_BYTES) +
           cells->k * sizeof(int32_t);
}

static bool suit(const glc_compute *compute, size_t k) {
    const glc_context *ctx = compute->base.ctx;
    const glc_rows *rows = compute->base.rows;
    const bool pays = k >= LEAST_CENTERS && (double)rows->n * (double)(k * rows->d) >= LEAST_STEPS;
    return glc_may_prune_rows(ctx, rows) && rows->d <= MAX_AXES && (pays || ctx->always_prune) &&
           k <= glc_min(MAX_CENTERS, compute->gl->limits.loop_steps / 5);
}

/* Finer cells have shorter lists, until listing them takes longer than that saves. Returns whether
 * any grid fits beside the 16 bytes that the fit needs for each row. */
static bool size_grid(glc_cells *cells) {
    static const int block_bits[MAX_AXES] = {6, 3, 2, 2};
    const glc_gl *gl = cells->compute->gl;
    const size_t n = cells->compute->base.rows->n;
    const size_t available = glc_gl_available(gl) / 4 * 3;
    const size_t room = glc_min(gl->limits.block_bytes, available - glc_min(available, 16 * n));
    const size_t most = glc_min(n / ROWS_PER_CELL, cells->k * CELLS_PER_CENTER);
    cells->block_bits = block_bits[axes_of(cells) - 1];
    cells->side_bits = MAX_SIDE_BITS;
    while (cells->side_bits > cells->block_bits &&
           (count_of(cells, cells->side_bits) > most || grid_bytes(cells) > room))
        cells->side_bits--;
    return grid_bytes(cells) <= room;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Cells get equal shares of two things together: the rows of a sample, which follows skew and
 * ignores outliers, and the sample's span, which keeps them narrow in the thin tails. The outermost
 * edges lie beyond the sample. Any ascending edges would be correct. */
static void find_edges(const glc_rows *rows, size_t axis, size_t side, float *edges) {
    float sample[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++) {
        glc_store_pace(glc_min(rows->n / SAMPLE * rows->stride * sizeof(float), 2 << 20));
        sample[i] = glc_row(rows, i * rows->n / SAMPLE)[axis];
    }
    qsort(sample, SAMPLE, sizeof *sample, compare_floats);
    const double span = fmax((double)sample[SAMPLE - 1] - sample[0], GLC_TINY);
    double cells_passed = 0;
    size_t edge = 1;
    for (size_t i = 1; i < SAMPLE; i++) {
        const double gap = (double)sample[i] - sample[i - 1];
        const double share = (1.0 / (SAMPLE - 1) + gap / span) / 2 * (double)(side - 2);
        for (; edge < side && (double)(edge - 1) <= cells_passed + share; edge++)
            edges[edge] =
                (float)(sample[i - 1] + gap * ((double)(edge - 1) - cells_passed) / share);
        cells_passed += share;
    }
    while (edge < side) edges[edge++] = sample[SAMPLE - 1];
    edges[0] = (float)(sample[0] - span / 4);
    edges[side] = (float)(sample[SAMPLE - 1] + span / 4);
    for (size_t i = 0; i <= side; i++)
        edges[i] = fmaxf(glc_flush(edges[i]), i > 0 ? edges[i - 1] : -INFINITY);
}

static glc_status create_grid(glc_cells *cells) {
    glc_gl *gl = cells->compute->gl;
    GLC_TRY(glc_buffer_create(gl, "grid of cells", grid_bytes(cells), &cells->grid));
    grid_header *header = glc_alloc(gl->ctx, 1, header_bytes(cells));
    if (!header) return GLC_ERR_MEMORY;
    const size_t side = (size_t)1 << cells->side_bits;
    for (size_t axis = 0; axis < axes_of(cells); axis++)
        find_edges(cells->compute->base.rows, axis, side, header->edges + 2 * side * axis);
    glc_buffer_write(&cells->grid, 0, header_bytes(cells), header);
    free(header);
    return GLC_OK;
}

static glc_status build_programs(glc_cells *cells) {
    glc_gl *gl = cells->compute->gl;
    glc_defines list = {.length = 0};
    glc_define_each(&list, "COLUMN", axes_of(cells));
    glc_define(&list, "SIDE_BITS", cells->side_bits);
    glc_define(&list, "ENTRY_BITS", cells->k <= 256 ? 8 : 16);
    glc_define(&list, "SHARED_CENTERS", cells->k <= SHARED_CENTERS ? SHARED_CENTERS : 0);
    glc_defines assign = list;
    glc_define(&list, "BLOCK_BITS", cells->block_bits);
    glc_define(&list, "WORKGROUP", (long)count_of(cells, cells->block_bits));
    GLC_TRY(glc_program_get(gl, "compute/list_cells.comp", &list, &cells->list));
    glc_define_each(&assign, "ROW", INVOCATION_ROWS);
    return glc_program_get(gl, "compute/assign_cells.comp", &assign, &cells->assign);
}

glc_status glc_cells_create(const glc_compute *compute, size_t k, glc_cells *cells) {
    *cells = (glc_cells){.compute = compute, .k = k};
    cells->on = suit(compute, k) && size_grid(cells);
    if (!cells->on) return GLC_OK;
    const size_t work = glc_gl_memory_bound_work(compute->gl, glc_compute_steps(compute, k));
    cells->part_rows = WORKGROUP_ROWS * glc_div_up(work, 4 * k * WORKGROUP_ROWS);
    GLC_TRY(build_programs(cells));
    return create_grid(cells);
}

void glc_cells_destroy(glc_cells *cells) {
    if (cells->compute) glc_buffer_destroy(cells->compute->gl, &cells->grid);
}

/* At worst a cell takes as long as a few rows that are measured against all centers. */
static void list_centers(const glc_cells *cells) {
    const glc_gl *gl = cells->compute->gl;
    const size_t blocks = count_of(cells, cells->side_bits - cells->block_bits);
    const size_t most = glc_min(gl->limits.workgroups,
                                glc_div_up(cells->part_rows, count_of(cells, cells->block_bits)));
    glc_gl_begin_pass(gl, "list each cell's centers");
    glUseProgram(cells->list);
    glUniform2i(GLC_AT_PAGE, 0, (GLint)cells->k);
    for (size_t first = 0; first < blocks; first += most) {
        if (first > 0) glFlush();
        glUniform1i(GLC_AT_FIRST_ROW, (GLint)first);
        glDispatchCompute((GLuint)glc_min(most, blocks - first), 1, 1);
    }
    glc_compute_barrier();
    glc_gl_end_pass(gl);
}

void glc_cells_assign(glc_cells *cells, const glc_lists *lists, const glc_buffer *centers) {
    glc_buffer_bind(centers, GLC_BIND_CENTERS);
    glc_buffer_bind(&cells->grid, GLC_BIND_CENTER_TABLE);
    list_centers(cells);
    glUseProgram(cells->assign);
    glUniform2i(GLC_AT_PAGE, 0, (GLint)cells->k);
    glc_lists_dispatch_rows(lists, "measure rows against their cells' lists", WORKGROUP_ROWS);
    cells->assignments++;
}

/* Lists change slowly, so they are looked at ever more seldom. A center on a list takes about three
 * times as long as one in the plain kernel. */
glc_status glc_cells_review(glc_cells *cells) {
    const glc_points *points = &cells->compute->base;
    if (cells->assignments == 0) return GLC_OK;
    if (points->ctx->always_prune) cells->on = cells->assignments < TRIAL_ASSIGNMENTS;
    if (points->ctx->always_prune || (cells->assignments & (cells->assignments - 1)) != 0)
        return GLC_OK;
    grid_header header;
    GLC_TRY(glc_download_part(cells->compute->gl, &cells->grid, 0, sizeof header, &header));
    const size_t length = header.lengths / glc_div_up(points->rows->n, WORKGROUP_ROWS);
    cells->on = length <= 4 + cells->k / 4;
    return GLC_OK;
}
