#include "library/engines/compute/pruning.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_GROUPS = 8192, /* the bounds' derivation holds up to here */
    SLICES = 16,       /* of filter_tiled.comp */
    LARGE_TILE_BYTES = 40 << 10,
    CENTER_TILE_BYTES = 4096, /* of filter_registers.comp */
    TRY_WORKGROUP = 256,
    CHECK_ROWS = 1024,
    SETTLE_BANDS = 64,
    LEAST_STEPS = 1 << 26,      /* n k d; a plain step below it is over before these passes start */
    LEAST_NEIGHBORS_KD = 16384, /* below it, filtering all centers is as quick as trying a few */
    LEAST_FAILED = 20000,       /* fewer leave most of a GPU idle while it tries their neighbors */
    NEIGHBORS_REST = 8,         /* assignments without neighbors, after they proved few rows */
    MAX_POOR_FILTERINGS = 3,
    VEC4S_PER_CENTER = 3,
    BYTES_PER_ROW = 24 /* its label, its drift limit, and four regions of lists */
};

/* As in shaders/compute/bounds.glsl. */
typedef struct table_header {
    int32_t k;
    float greatest_drift, drift_by_turn[2];
    float origin[];
} table_header;

static size_t center_table_bytes(const glc_compute *compute, size_t k) {
    return sizeof(table_header) + 16 * (compute->groups + k * (VEC4S_PER_CENTER + compute->groups));
}

static bool suits(const glc_compute *compute, size_t k, bool streamed) {
    const glc_context *ctx = compute->base.ctx;
    const glc_rows *rows = compute->base.rows;
    const glc_gl_limits *limits = &compute->gl->limits;
    const bool pays = k > 1 && (streamed || (double)rows->n * (double)(k * rows->d) >= LEAST_STEPS);
    const size_t spare_bytes = glc_gl_available(compute->gl) / 4 * 3;
    return glc_may_prune_rows(ctx, rows) && (pays || ctx->always_prune) &&
           compute->groups <= MAX_GROUPS && k <= limits->workgroups &&
           center_table_bytes(compute, k) <= limits->block_bytes &&
           BYTES_PER_ROW * rows->n + 16 * center_table_bytes(compute, k) <= spare_bytes;
}

/* Both set `*rows` to what a workgroup takes. */
static glc_status plan_register_filter(const glc_compute *compute, GLuint *filter, size_t *rows) {
    /* More points share each read of a center, until their registers leave too few invocations. */
    const size_t points = compute->groups <= 4 ? 4 : compute->groups <= 8 ? 3 : 2;
    const size_t workgroup = compute->groups <= 4 ? 256 : 128;
    *rows = points * workgroup;
    glc_defines defines = glc_compute_defines(compute);
    glc_define(&defines, "WORKGROUP", (long)workgroup);
    glc_define_each(&defines, "POINT", points);
    glc_define_each(&defines, "GROUP", compute->groups);
    glc_define(&defines, "TILE_CENTERS", (long)(CENTER_TILE_BYTES / (16 * compute->groups + 4)));
    return glc_program_get(compute->gl, "compute/filter_registers.comp", &defines, filter);
}

static glc_status plan_tiled_filter(const glc_compute *compute, size_t k, GLuint *filter,
                                    size_t *rows) {
    const size_t points = 8;
    const size_t centers = k > 64 ? 8 : 4;
    const size_t workgroup = compute->gl->limits.shared_bytes >= LARGE_TILE_BYTES ? 256 : 128;
    *rows = points * workgroup / SLICES;
    glc_defines defines = glc_compute_defines(compute);
    glc_define(&defines, "WORKGROUP", (long)workgroup);
    glc_define_each(&defines, "POINT", points);
    glc_define_each(&defines, "CENTER", centers);
    glc_define_each(&defines, "LOAD", 4 * (*rows + SLICES * centers) / workgroup);
    return glc_program_get(compute->gl, "compute/filter_tiled.comp", &defines, filter);
}

static glc_status plan_bounds(const glc_compute *compute, glc_pruning *pruning) {
    glc_gl *gl = compute->gl;
    const glc_rows *rows = compute->base.rows;
    const glc_defines defines = glc_compute_defines(compute);
    GLC_TRY(glc_program_get(gl, "compute/measure_drift.comp", &defines, &pruning->measure_drift));
    GLC_TRY(glc_program_get(gl, "compute/check_bounds.comp", &defines, &pruning->check_bounds));
    GLC_TRY(glc_program_get(gl, "compute/settle.comp", &defines, &pruning->settle));
    const bool neighbors_pay = pruning->k * rows->d >= LEAST_NEIGHBORS_KD &&
                               rows->n >= glc_max(LEAST_FAILED, 32 * pruning->k);
    if (!neighbors_pay && !gl->ctx->always_prune) return GLC_OK;
    GLC_TRY(glc_program_get(gl, "compute/neighbors.comp", &defines, &pruning->neighbors));
    return glc_program_get(gl, "compute/try_neighbors.comp", &defines, &pruning->try_neighbors);
}

glc_status glc_pruning_plan(const glc_compute *compute, size_t k, bool streamed,
                            glc_pruning *pruning, glc_list_shape shapes[GLC_LIST_COUNT],
                            size_t *part_rows) {
    *pruning = (glc_pruning){.on = suits(compute, k, streamed), .k = k};
    if (!pruning->on) return GLC_OK;
    size_t rows = 0;
    GLC_TRY(glc_fits_registers(compute) ? plan_register_filter(compute, &pruning->filter, &rows)
                                        : plan_tiled_filter(compute, k, &pruning->filter, &rows));
    GLC_TRY(plan_bounds(compute, pruning));
    /* The failed rows have been worked off before any call is found close, so they share a region.
     */
    shapes[GLC_LIST_OPEN] = (glc_list_shape){.region = 2, .most = rows, .bands = 1};
    shapes[GLC_LIST_FAILED] = (glc_list_shape){.region = 3, .most = TRY_WORKGROUP, .bands = 1};
    shapes[GLC_LIST_CLOSE] =
        (glc_list_shape){.region = 3, .most = SETTLE_BANDS, .bands = SETTLE_BANDS};
    /* The filter is about four times as quick as the rule. */
    const size_t row_steps = k * 4 * compute->groups;
    const double steps = glc_compute_steps(compute, k);
    *part_rows = rows * glc_div_up(4 * glc_gl_work(compute->gl, steps), rows * row_steps);
    pruning->submission_rows = glc_div_up(
        glc_gl_memory_bound_work(compute->gl, fmax(steps, (double)(k * row_steps))), row_steps);
    return GLC_OK;
}

glc_status glc_pruning_start(glc_pruning *pruning, const glc_lists *lists,
                             const glc_buffer *centers) {
    const glc_compute *compute = lists->compute;
    pruning->lists = lists;
    GLC_TRY(glc_buffer_create(compute->gl, "table of centers",
                              center_table_bytes(compute, pruning->k), &pruning->center_table));
    /* One write, since NVIDIA's driver can let a clear overtake a write that follows it. */
    const size_t bytes = center_table_bytes(compute, 0) + 16 * pruning->k;
    table_header *header = glc_alloc(compute->gl->ctx, 1, bytes);
    if (!header) return GLC_ERR_MEMORY;
    header->k = (int32_t)pruning->k;
    /* The filter's error grows with the distance from its origin. */
    glc_find_middle(compute->base.rows, header->origin);
    glc_buffer_write(&pruning->center_table, 0, bytes, header);
    free(header);
    glc_pruning_follow(pruning, centers, centers);
    return GLC_OK;
}

void glc_pruning_destroy(glc_pruning *pruning) {
    if (pruning->lists) glc_buffer_destroy(pruning->lists->compute->gl, &pruning->center_table);
}

void glc_pruning_follow(glc_pruning *pruning, const glc_buffer *centers, const glc_buffer *last) {
    glc_buffer_bind(centers, GLC_BIND_CENTERS);
    glc_buffer_bind(last, GLC_BIND_OTHER_CENTERS);
    glc_buffer_bind(&pruning->center_table, GLC_BIND_CENTER_TABLE);
    glUseProgram(pruning->measure_drift);
    glUniform1i(GLC_AT_CHOICE, pruning->turn);
    glc_gl_begin_pass(pruning->lists->compute->gl, "measure the centers' steps");
    glDispatchCompute((GLuint)pruning->k, 1, 1);
    glc_compute_barrier();
    glc_gl_end_pass(pruning->lists->compute->gl);
    pruning->turn = 1 - pruning->turn;
}

glc_status glc_pruning_read_drift(const glc_pruning *pruning, float *total_drift) {
    const glc_compute *compute = pruning->lists->compute;
    const size_t bytes = center_table_bytes(compute, 0) + 16 * pruning->k;
    table_header *header = glc_alloc(compute->gl->ctx, 1, bytes);
    if (!header) return GLC_ERR_MEMORY;
    const glc_status status =
        glc_download_part(compute->gl, &pruning->center_table, 0, bytes, header);
    const float *center_table = header->origin + 4 * compute->groups;
    for (size_t c = 0; c < pruning->k; c++)
        total_drift[c] = center_table[4 * c + 1] + header->greatest_drift;
    free(header);
    return status;
}

static void find_neighbors(const glc_pruning *pruning, const glc_buffer *centers) {
    const glc_gl *gl = pruning->lists->compute->gl;
    glc_gl_begin_pass(gl, "find the centers' neighbors");
    glUseProgram(pruning->neighbors);
    glc_buffer_bind(centers, GLC_BIND_POINTS);
    for (size_t first = 0; first < pruning->k; first += pruning->submission_rows) {
        glUniform1i(GLC_AT_FIRST_ROW, (GLint)first);
        glDispatchCompute((GLuint)glc_min(pruning->submission_rows, pruning->k - first), 1, 1);
        if (pruning->submission_rows < 4 * pruning->k) glFlush();
    }
    glc_compute_barrier();
    glc_gl_end_pass(gl);
}

/* The gaps between centers shrink like any bound, so they are found anew ever more seldom. */
static void try_neighbors(glc_pruning *pruning, const glc_buffer *centers) {
    if (pruning->assignments >= pruning->neighbors_due) {
        pruning->neighbors_due = pruning->assignments + 1 + pruning->assignments / 4;
        find_neighbors(pruning, centers);
    }
    glUseProgram(pruning->try_neighbors);
    glc_lists_dispatch(pruning->lists, "try neighbors", GLC_LIST_FAILED);
}

void glc_pruning_assign(glc_pruning *pruning, const glc_buffer *centers) {
    const glc_lists *lists = pruning->lists;
    for (size_t c = 0; !pruning->limits_hold && c < lists->compute->chunk_count; c++)
        glc_buffer_fill(&lists->dist2[c], 0);
    pruning->limits_hold = true;
    glc_buffer_bind(centers, GLC_BIND_CENTERS);
    glc_buffer_bind(&pruning->center_table, GLC_BIND_CENTER_TABLE);

    glUseProgram(pruning->check_bounds);
    glUniform1i(GLC_AT_CHOICE, pruning->tries_neighbors ? GLC_LIST_FAILED : GLC_LIST_OPEN);
    glc_lists_dispatch_rows(lists, "list rows whose bounds failed", CHECK_ROWS);
    if (pruning->tries_neighbors) try_neighbors(pruning, centers);
    glUseProgram(pruning->filter);
    glc_lists_dispatch(lists, "filter by dot products", GLC_LIST_OPEN);
    glUseProgram(pruning->settle);
    glc_lists_dispatch_ranges(lists, "settle close calls by the rule", GLC_LIST_CLOSE,
                              pruning->submission_rows);
}

void glc_pruning_review(glc_pruning *pruning, const glc_counted *counted) {
    const glc_points *points = &pruning->lists->compute->base;
    const uint64_t open = counted->entries[GLC_LIST_OPEN];
    const uint64_t doubted = pruning->tries_neighbors ? counted->entries[GLC_LIST_FAILED] : open;
    pruning->assignments++;
    if (points->ctx->always_prune) {
        pruning->tries_neighbors = pruning->assignments % 3 != 0;
        return;
    }
    if (pruning->tries_neighbors && open > doubted / 4 * 3)
        pruning->neighbors_rest = NEIGHBORS_REST;
    else if (pruning->neighbors_rest > 0)
        pruning->neighbors_rest--;
    pruning->tries_neighbors =
        pruning->neighbors && pruning->neighbors_rest == 0 && doubted >= LEAST_FAILED;
    pruning->poor_filterings += counted->entries[GLC_LIST_CLOSE] > points->rows->n / 16;
    pruning->on = pruning->poor_filterings < MAX_POOR_FILTERINGS;
}
