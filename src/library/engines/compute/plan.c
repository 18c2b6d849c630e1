#include "library/engines/compute/plan.h"

enum {
    WORKGROUP = 256,
    CENTER_TILE_BYTES = 16384,
    TILE_SIDE = 64,       /* of assign_tiled.comp */
    SUM_WORKGROUP = 1024, /* of accumulate.comp */
    ENOUGH_TABLES = 256,  /* to fill a GPU */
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
    glc_define(&defines, "SUM_WORDS", (long)plan->sums.words);
    return defines;
}

/* A workgroup gathers its rows' changes in shared memory when a band of every cluster's sums fits
 * there. Otherwise the sums are so many that atomics on the buffer seldom meet. */
static glc_status plan_accumulation(const glc_compute *compute, glc_plan *plan) {
    const glc_rows *rows = compute->base.rows;
    const size_t sums = rows->d + 1;
    const size_t table_bytes = compute->gl->limits.shared_bytes - 64;
    const size_t shared_band = table_bytes / (4 * plan->page_clusters * plan->sums.words);
    const bool shared = shared_band >= glc_min(sums, MIN_SHARED_BAND);
    const size_t bands = glc_div_up(sums, shared ? glc_min(shared_band, MAX_BAND) : MAX_BAND);
    const size_t band = glc_div_up(sums, bands);

    /* Few workgroups have few tables to merge. Each moved value takes an invocation up to two
     * additions of every word. */
    const size_t by_loops =
        compute->gl->limits.loop_steps / (band * (2 * plan->sums.words + 4) + 512);
    plan->moves = (glc_list_shape){.region = 1,
                                   .fewest = glc_div_up(SUM_WORKGROUP, band),
                                   .enough = glc_div_up(ENOUGH_TABLES, bands),
                                   .most = SUM_WORKGROUP * glc_max(1, glc_min(16, by_loops)),
                                   .bands = bands};

    glc_defines defines = sum_defines(compute, plan);

    glc_define_each(&defines, "READ", 4);
    glc_define(&defines, "BAND", (long)band);
    glc_define(&defines, "TABLE_CLUSTERS", shared ? (long)plan->page_clusters : 0);
    return glc_program_get(compute->gl, "compute/accumulate.comp", &defines, &plan->accumulate);
}

glc_status glc_plan_labeling(const glc_compute *compute, size_t k, glc_plan *plan) {
    size_pages(compute, k, plan);
    return plan_assignment(compute, k, plan);
}

glc_status glc_plan_fit(const glc_compute *compute, size_t k, glc_plan *plan) {
    GLC_TRY(glc_plan_labeling(compute, k, plan));
    GLC_TRY(plan_accumulation(compute, plan));
    const glc_defines defines = sum_defines(compute, plan);
    GLC_TRY(glc_program_get(compute->gl, "compute/list_moves.comp", &glc_no_defines,
                            &plan->list_moves));
    GLC_TRY(glc_program_get(compute->gl, "compute/divide.comp", &defines, &plan->divide));
    return glc_program_get(compute->gl, "compute/own_distance.comp", &defines, &plan->own_distance);
}
