/* A fit's buffers: as many as its purpose needs. */
#include "library/engines/compute/fit.h"

#include <stdlib.h>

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
        /* For its padding. A clear could overtake the write of set_centers() on NVIDIA's driver. */
        GLC_TRY(glc_compute_write_centers(compute, centers + p->first * d, p->count, &p->means));
        glc_buffer_fill(&p->sums, 0);
    }
    return GLC_OK;
}

static glc_status create_lists(glc_compute_fit *fit, glc_fit_purpose use) {
    glc_list_shape shapes[GLC_LIST_COUNT] = {[GLC_LIST_MOVED] = fit->plan.moves};
    size_t part_rows = fit->compute->chunk_rows;
    /* The filter lists its moves, whether or not sums follow them. */
    if (use == GLC_FIT_PRUNE_WINDOW)
        shapes[GLC_LIST_MOVED] = (glc_list_shape){.region = 1, .most = GLC_FIT_WORKGROUP};
    if (use >= GLC_FIT_PRUNE_WINDOW && fit->page_count == 1)
        GLC_TRY(glc_pruning_plan(fit->compute, fit->base.k, use == GLC_FIT_PRUNE_WINDOW,
                                 &fit->pruning, shapes, &part_rows));
    GLC_TRY(glc_lists_create(fit->compute, part_rows, shapes, &fit->lists));
    if (!fit->pruning.on) return GLC_OK;
    return glc_pruning_start(&fit->pruning, &fit->lists, &fit->pages->centers);
}

glc_status glc_compute_fit_create(glc_points *points, const float *centers, size_t k,
                                  glc_fit_purpose use, glc_fit **out) {
    const glc_compute *compute = (glc_compute *)points;
    glc_compute_fit *fit = glc_alloc(points->ctx, 1, sizeof *fit);
    if (!fit) return GLC_ERR_MEMORY;
    *out = &fit->base;
    fit->base = (glc_fit){.points = points, .k = k, .readback_seconds = -1};
    fit->compute = compute;
    GLC_TRY((use == GLC_FIT_ITERATE ? glc_plan_fit : glc_plan_labeling)(compute, k, &fit->plan));
    GLC_TRY(create_pages(fit, centers, use));
    GLC_TRY(glc_buffer_create(compute->gl, "inertia by segment", glc_compute_totals_bytes(compute),
                              &fit->totals));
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
    glc_pruning_destroy(&fit->pruning);
    glc_lists_destroy(&fit->lists);
    glc_buffer_destroy(gl, &fit->totals);
    glDeleteQueries(1, &fit->timer);
    free(fit);
}
