/* A fit's programs and buffers: as many as its purpose needs. */
#include "library/engines/compute/fit.h"

#include <stdlib.h>

enum {
    WORKGROUP = 256,
    CENTER_TILE_BYTES = 16384,
    TILE_SIDE = 64, /* of assign_tiled.comp */
    MOST_SUM_WORKGROUP = 1024,
    SUM_READS = 4,
    ENOUGH_TABLES = 256, /* to fill a GPU */
    MAX_BAND = 64,
    MIN_SHARED_BAND = 8
};

static void size_pages(const glc_compute *compute, size_t k, glc_plan *plan) {
    const glc_rows *rows = compute->base.rows;
    const glc_gl_limits *limits = &compute->gl->limits;
    plan->sums = glc_sum_form_for(rows, rows->n);

    const size_t cluster_bytes =
        glc_max(16 * compute->groups, 4 * (rows->d + 1) * plan->sums.words);
    /* One-dimensional dispatches over a page's coordinates have only so many workgroups. */
    const size_t by_size =
        glc_min(limits->block_bytes / cluster_bytes, limits->workgroups * WORKGROUP / rows->d);
    const size_t by_loops = glc_fits_registers(compute)
                                ? limits->loop_steps / 2
                                : TILE_SIDE * (limits->loop_steps / (compute->groups * 7 / 4 + 32));
    plan->page_clusters = glc_max(1, glc_min(k, glc_min(by_size, by_loops)));
}

static glc_status plan_assignment(const glc_compute *compute, size_t k, glc_plan *plan) {
    glc_defines defines = glc_compute_defines(compute);
    glc_define(&defines, "PAGED", plan->page_clusters < k);
    if (!glc_fits_registers(compute)) {
        plan->assign_rows = TILE_SIDE;
        glc_define_each(&defines, "POINT", 4);
        glc_define_each(&defines, "CENTER", glc_min(4, glc_div_up(k, 16)));
        return glc_program_get(compute->gl, "compute/assign_tiled.comp", &defines, &plan->assign);
    }
    /* More points share each read of a center, until their registers leave too few invocations. */
    const size_t points = compute->groups <= 4 ? 4 : 2;
    plan->assign_rows = points * WORKGROUP;
    glc_define_each(&defines, "POINT", points);
    glc_define_each(&defines, "GROUP", compute->groups);
    glc_define(&defines, "TILE_CENTERS", (long)(CENTER_TILE_BYTES / (16 * compute->groups)));
    return glc_program_get(compute->gl, "compute/assign_registers.comp", &defines, &plan->assign);
}

static glc_defines sum_defines(const glc_compute *compute, const glc_plan *plan) {
    glc_defines defines = glc_compute_defines(compute);
    glc_define(&defines, "COLUMNS", (long)compute->base.rows->d);
    glc_define_each(&defines, "SUM_WORD", plan->sums.words);
    return defines;
}

/* A workgroup gathers its rows' changes in shared memory when a band of every cluster's sums fits
 * there. Otherwise the sums are so many that atomics on the buffer seldom meet. */
static glc_status plan_accumulation(const glc_compute *compute, glc_plan *plan) {
    const glc_rows *rows = compute->base.rows;
    const size_t sums = rows->d + 1;
    const size_t table_bytes = compute->gl->limits.shared_bytes - 64;
    const size_t shared_band = table_bytes / (4 * plan->page_clusters * plan->sums.words);
    /* Narrow bands waste most of each read, unless the row is nearly as narrow. */
    const bool shared = shared_band >= glc_min(glc_div_up(sums, 2), MIN_SHARED_BAND);
    const size_t bands = glc_div_up(sums, shared ? glc_min(shared_band, MAX_BAND) : MAX_BAND);
    const size_t band = glc_div_up(sums, bands);

    /* A table leaves room for few workgroups at once, so each is large. */
    const size_t workgroup =
        glc_min(glc_max(compute->gl->limits.invocations, WORKGROUP), MOST_SUM_WORKGROUP);
    /* Few workgroups have few tables to merge. An invocation then loops at most 4 times for each
     * column of the band. */
    plan->moves = (glc_list_shape){.region = 1,
                                   .fewest = SUM_READS * (workgroup / band),
                                   .enough = glc_div_up(ENOUGH_TABLES, bands),
                                   .most = 16 * workgroup,
                                   .bands = bands};

    glc_defines defines = sum_defines(compute, plan);
    glc_compute_define_weighted(compute, &defines);
    glc_define(&defines, "WORKGROUP", (long)workgroup);
    glc_define_each(&defines, "READ", SUM_READS);
    glc_define(&defines, "BAND", (long)band);
    glc_define(&defines, "TABLE_CLUSTERS", shared ? (long)plan->page_clusters : 0);
    return glc_program_get(compute->gl, "compute/accumulate.comp", &defines, &plan->accumulate);
}

static glc_status plan_fit(const glc_compute *compute, size_t k, glc_fit_purpose use,
                           glc_plan *plan) {
    size_pages(compute, k, plan);
    GLC_TRY(plan_assignment(compute, k, plan));
    if (use != GLC_FIT_ITERATE) return GLC_OK;
    GLC_TRY(plan_accumulation(compute, plan));
    glc_defines defines = sum_defines(compute, plan);
    GLC_TRY(glc_program_get(compute->gl, "compute/list_moves.comp", &glc_no_defines,
                            &plan->list_moves));
    GLC_TRY(glc_program_get(compute->gl, "compute/divide.comp", &defines, &plan->divide));
    defines = glc_compute_defines(compute);
    return glc_program_get(compute->gl, "compute/own_distance.comp", &defines, &plan->own_distance);
}

static glc_status create_pages(glc_compute_fit *fit, const float *centers, glc_fit_purpose use) {
    const glc_compute *compute = fit->compute;
    glc_gl *gl = compute->gl;
    const size_t d = compute->base.rows->d;
    const size_t count = glc_div_up(fit->base.k, fit->plan.page_clusters);
    fit->pages = glc_alloc(gl->ctx, count, sizeof *fit->pages);
    if (!fit->pages) return GLC_ERR_MEMORY;
    fit->page_count = count;
    for (glc_center_page *p = fit->pages; p < fit->pages + count; p++) {
        p->first = (size_t)(p - fit->pages) * fit->plan.page_clusters;
        p->count = glc_min(fit->plan.page_clusters, fit->base.k - p->first);
        GLC_TRY(glc_buffer_create(gl, "centers", p->count * compute->groups * 16, &p->centers));
        GLC_TRY(glc_compute_write_centers(compute, centers + p->first * d, p->count, &p->centers));
        if (use == GLC_FIT_LABEL_ONCE) continue;
        GLC_TRY(glc_buffer_create(gl, "centers", p->centers.bytes, &p->means));
        if (use != GLC_FIT_ITERATE) continue;
        GLC_TRY(glc_buffer_create(gl, "exact sums", p->count * (d + 1) * fit->plan.sums.words * 4,
                                  &p->sums));
        GLC_TRY(glc_compute_fill(compute, &p->means, p->means.bytes, 0)); /* for its padding */
        GLC_TRY(glc_compute_fill(compute, &p->sums, p->sums.bytes, 0));
    }
    return GLC_OK;
}

static glc_status create_lists(glc_compute_fit *fit, glc_fit_purpose use) {
    glc_list_shape shapes[GLC_LIST_COUNT] = {[GLC_LIST_MOVED] = fit->plan.moves};
    size_t part_rows = fit->compute->chunk_rows;
    /* The filter lists its moves, whether or not sums follow them. */
    if (use == GLC_FIT_PRUNE_WINDOW)
        shapes[GLC_LIST_MOVED] = (glc_list_shape){.region = 1, .most = GLC_FIT_WORKGROUP};
    if (fit->cells.on)
        part_rows = fit->cells.part_rows;
    else if (use >= GLC_FIT_PRUNE_WINDOW && fit->page_count == 1)
        GLC_TRY(glc_pruning_plan(fit->compute, fit->base.k, use == GLC_FIT_PRUNE_WINDOW,
                                 &fit->pruning, shapes, &part_rows));
    GLC_TRY(glc_lists_create(fit->compute, part_rows, shapes, &fit->lists));
    if (!fit->pruning.on) return GLC_OK;
    return glc_pruning_start(&fit->pruning, &fit->lists, &fit->pages->centers);
}

glc_status glc_compute_fit_leave_cells(glc_compute_fit *fit) {
    glc_buffer *labels = fit->lists.labels;
    fit->lists.labels = NULL;
    glc_lists_destroy(&fit->lists);
    fit->lists = (glc_lists){0};
    glc_cells_destroy(&fit->cells);
    const glc_status status = create_lists(fit, GLC_FIT_ITERATE);
    glc_compute_free_row_words(fit->compute, fit->lists.labels);
    fit->lists.labels = labels;
    return status;
}

glc_status glc_compute_fit_create(glc_points *points, const float *centers, size_t k,
                                  glc_fit_purpose use, glc_fit **out) {
    const glc_compute *compute = (glc_compute *)points;
    glc_compute_fit *fit = glc_alloc(points->ctx, 1, sizeof *fit);
    if (!fit) return GLC_ERR_MEMORY;
    *out = &fit->base;
    fit->base = (glc_fit){.points = points, .k = k, .readback_seconds = -1};
    fit->compute = compute;
    GLC_TRY(plan_fit(compute, k, use, &fit->plan));
    GLC_TRY(create_pages(fit, centers, use));
    GLC_TRY(glc_buffer_create(compute->gl, "inertia by segment", glc_compute_totals_bytes(compute),
                              &fit->totals));
    if (use == GLC_FIT_ITERATE && fit->page_count == 1)
        GLC_TRY(glc_cells_create(compute, k, &fit->cells));
    GLC_TRY(create_lists(fit, use));
    glGenQueries(1, &fit->timer);
    return glc_gl_check(compute->gl, "preparing a fit");
}

void glc_compute_fit_destroy(glc_fit *base) {
    glc_compute_fit *fit = (glc_compute_fit *)base;
    if (!fit) return;
    glc_gl *gl = fit->compute->gl;
    for (size_t p = 0; p < fit->page_count; p++) {
        glc_buffer_destroy(gl, &fit->pages[p].centers);
        glc_buffer_destroy(gl, &fit->pages[p].means);
        glc_buffer_destroy(gl, &fit->pages[p].sums);
    }
    free(fit->pages);
    glc_cells_destroy(&fit->cells);
    glc_pruning_destroy(&fit->pruning);
    glc_lists_destroy(&fit->lists);
    glc_buffer_destroy(gl, &fit->totals);
    glDeleteQueries(1, &fit->timer);
    free(fit);
}
