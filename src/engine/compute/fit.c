/* Lloyd's steps on the GPU: assign, accumulate the rows that moved, count empty clusters, divide.
 */
#include "core/os.h"
#include "engine/compute/plan.h"

#include <stdlib.h>
#include <string.h>

enum { WORKGROUP = 256 };

/* As in shaders/compute/interface.glsl. */
typedef struct counters {
    uint32_t moved_low, moved_high, empty, changed;
} counters;

typedef struct page {
    size_t first, count;
    glc_buffer centers;
    glc_buffer sums; /* [cluster][d + 1][word]; the last of a cluster's sums is its weight */
} page;

typedef struct compute_fit {
    glc_fit base;
    const glc_compute *compute;
    glc_plan plan;
    page *pages;
    size_t page_count;
    glc_buffer *labels, *old_labels, *dist2; /* for each chunk */
    glc_buffer counters, totals;
    GLuint timer;
} compute_fit;

static glc_status create_pages(compute_fit *fit, const float *centers) {
    const glc_compute *compute = fit->compute;
    const size_t d = compute->base.rows->d;
    const size_t count = glc_div_up(fit->base.k, fit->plan.page_clusters);
    fit->pages = glc_alloc(compute->gl->ctx, count, sizeof *fit->pages);
    if (!fit->pages) return GLC_ERR_MEMORY;
    fit->page_count = count;
    for (page *p = fit->pages; p < fit->pages + count; p++) {
        p->first = (size_t)(p - fit->pages) * fit->plan.page_clusters;
        p->count = glc_min(fit->plan.page_clusters, fit->base.k - p->first);
        GLC_TRY(glc_buffer_create(compute->gl, p->count * compute->groups * 16, &p->centers));
        GLC_TRY(
            glc_buffer_create(compute->gl, p->count * (d + 1) * fit->plan.sum_words * 4, &p->sums));
        GLC_TRY(glc_compute_write_centers(compute, centers + p->first * d, p->count, &p->centers));
        glc_buffer_fill(&p->sums, 0);
        glc_buffer_name(compute->gl, &p->centers, "centers");
        glc_buffer_name(compute->gl, &p->sums, "exact sums");
    }
    return GLC_OK;
}

static glc_status create(glc_points *points, const float *centers, size_t k, glc_fit **out) {
    const glc_compute *compute = (glc_compute *)points;
    compute_fit *fit = glc_alloc(points->ctx, 1, sizeof *fit);
    if (!fit) return GLC_ERR_MEMORY;
    *out = &fit->base;
    fit->base = (glc_fit){.points = points, .k = k, .readback_seconds = -1};
    fit->compute = compute;
    GLC_TRY(glc_plan_fit(compute, k, &fit->plan));
    GLC_TRY(create_pages(fit, centers));
    GLC_TRY(glc_compute_row_words(compute, "labels, even steps", &fit->labels));
    GLC_TRY(glc_compute_row_words(compute, "labels, odd steps", &fit->old_labels));
    GLC_TRY(glc_compute_row_words(compute, "squared distances", &fit->dist2));
    GLC_TRY(glc_buffer_create(compute->gl, sizeof(counters), &fit->counters));
    GLC_TRY(glc_buffer_create(compute->gl, glc_compute_totals_bytes(compute), &fit->totals));
    for (size_t c = 0; c < compute->chunk_count; c++)
        glc_buffer_fill(&fit->labels[c], (uint32_t)-1);
    glc_buffer_name(compute->gl, &fit->counters, "counters");
    glc_buffer_name(compute->gl, &fit->totals, "inertia by segment");
    glGenQueries(1, &fit->timer);
    glFinish();
    return glc_gl_check(compute->gl, "preparing a fit");
}

static void destroy(glc_fit *base) {
    compute_fit *fit = (compute_fit *)base;
    if (!fit) return;
    glc_gl *gl = fit->compute->gl;
    for (size_t p = 0; p < fit->page_count; p++) {
        glc_buffer_destroy(gl, &fit->pages[p].centers);
        glc_buffer_destroy(gl, &fit->pages[p].sums);
    }
    free(fit->pages);
    glc_compute_free_row_words(fit->compute, fit->labels);
    glc_compute_free_row_words(fit->compute, fit->old_labels);
    glc_compute_free_row_words(fit->compute, fit->dist2);
    glc_buffer_destroy(gl, &fit->counters);
    glc_buffer_destroy(gl, &fit->totals);
    glDeleteQueries(1, &fit->timer);
    free(fit);
}

static void bind_page(const compute_fit *fit, const page *p) {
    glc_buffer_bind(&p->centers, GLC_BIND_CENTERS);
    glc_buffer_bind(&p->sums, GLC_BIND_SUMS);
    glc_buffer_bind(&fit->counters, GLC_BIND_COUNTERS);
    glUniform2i(GLC_AT_PAGE, (GLint)p->first, (GLint)p->count);
}

static void bind_chunk(const compute_fit *fit, size_t c) {
    glc_compute_bind_chunk(&fit->compute->chunks[c]);
    glc_buffer_bind(&fit->labels[c], GLC_BIND_LABELS);
    glc_buffer_bind(&fit->old_labels[c], GLC_BIND_OLD_LABELS);
    glc_buffer_bind(&fit->dist2[c], GLC_BIND_DIST2);
}

/* Runs the program in use on every row, once for each page. */
static void dispatch_rows(const compute_fit *fit, const char *name, size_t workgroup_rows,
                          size_t bands) {
    glc_gl_begin_pass(fit->compute->gl, "%s", name);
    for (const page *p = fit->pages; p < fit->pages + fit->page_count; p++) {
        bind_page(fit, p);
        for (size_t c = 0; c < fit->compute->chunk_count; c++) {
            bind_chunk(fit, c);
            glDispatchCompute((GLuint)glc_div_up(fit->compute->chunks[c].count, workgroup_rows),
                              (GLuint)bands, 1);
        }
    }
    glc_compute_barrier();
    glc_gl_end_pass(fit->compute->gl);
}

/* Runs a program on `per_cluster` invocations for each cluster, and reads the counters after it. */
static glc_status dispatch_clusters(const compute_fit *fit, const char *name, GLuint program,
                                    size_t per_cluster, counters *counted) {
    glc_gl_begin_pass(fit->compute->gl, "%s", name);
    glUseProgram(program);
    for (const page *p = fit->pages; p < fit->pages + fit->page_count; p++) {
        bind_page(fit, p);
        glDispatchCompute((GLuint)glc_div_up(p->count * per_cluster, WORKGROUP), 1, 1);
    }
    glc_compute_barrier();
    glc_gl_end_pass(fit->compute->gl);
    return glc_buffer_read(fit->compute->gl, &fit->counters, 0, sizeof *counted, counted);
}

/* Long work is cut into submissions, since desktop drivers reset a GPU that stays busy for seconds.
 */
static void assign_page(const compute_fit *fit, const page *p) {
    const glc_compute *compute = fit->compute;
    const size_t workgroup_rows = fit->plan.assign_rows;
    const size_t workgroup_work = workgroup_rows * p->count * compute->groups * 4;
    const size_t most = glc_div_up(compute->gl->limits.work, workgroup_work);
    bind_page(fit, p);
    for (size_t c = 0; c < compute->chunk_count; c++) {
        bind_chunk(fit, c);
        const size_t workgroups = glc_div_up(compute->chunks[c].count, workgroup_rows);
        for (size_t first = 0; first < workgroups; first += most) {
            const size_t count = glc_min(most, workgroups - first);
            glUniform1i(GLC_AT_FIRST_ROW, (GLint)(first * workgroup_rows));
            glDispatchCompute((GLuint)count, 1, 1);
            if (count > most / 4) glFlush();
        }
    }
    glc_compute_barrier(); /* the next page, or the sums, read these labels */
}

/* Moves every row whose label differs from its old one between the clusters' sums. */
static void accumulate(const compute_fit *fit) {
    glUseProgram(fit->plan.accumulate);
    glUniform1i(GLC_AT_SUM_LOW, fit->plan.sum_low);
    glUniform1i(GLC_AT_WORKGROUP_ROWS, (GLint)fit->plan.accumulate_rows);
    dispatch_rows(fit, "move changed rows between sums", fit->plan.accumulate_rows,
                  fit->plan.bands);
}

/* The labels become the old ones, which the sums stand for, and make room for new. */
static void retire_labels(compute_fit *fit) {
    glc_buffer *spare = fit->old_labels;
    fit->old_labels = fit->labels;
    fit->labels = spare;
}

static void assign_pages(const compute_fit *fit) {
    glc_gl_begin_pass(fit->compute->gl, "assign rows to nearest centers");
    glUseProgram(fit->plan.assign);
    for (size_t p = 0; p < fit->page_count; p++) assign_page(fit, &fit->pages[p]);
    glc_gl_end_pass(fit->compute->gl);
}

static glc_status assign(glc_fit *base, glc_assignment *outcome) {
    compute_fit *fit = (compute_fit *)base;
    const double begun = glc_now();
    retire_labels(fit);
    glc_buffer_fill(&fit->counters, 0);

    glBeginQuery(GL_TIME_ELAPSED, fit->timer);
    assign_pages(fit);
    glEndQuery(GL_TIME_ELAPSED);
    /* A software renderer has done the work by now, and its timers do not see it. */
    const double submitted = glc_now();
    accumulate(fit);
    counters counted;
    GLC_TRY(dispatch_clusters(fit, "count empty clusters", fit->plan.count_empty, 1, &counted));
    *outcome =
        (glc_assignment){(uint64_t)counted.moved_high << 32 | counted.moved_low, counted.empty};

    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(fit->timer, GL_QUERY_RESULT, &nanoseconds);
    const bool software = fit->compute->gl->device.view.software;
    const double seconds = software ? submitted - begun : 1e-9 * (double)nanoseconds;
    base->assign_seconds += seconds;
    base->update_seconds += glc_now() - begun - seconds;
    return GLC_OK;
}

static glc_status set_labels(glc_fit *base, const int32_t *labels) {
    compute_fit *fit = (compute_fit *)base;
    const glc_compute *compute = fit->compute;
    retire_labels(fit);
    for (size_t c = 0; c < compute->chunk_count; c++)
        glc_buffer_write(&fit->labels[c], 0, fit->labels[c].bytes,
                         labels + compute->chunks[c].first);
    accumulate(fit);
    return glc_gl_check(compute->gl, "setting labels");
}

static glc_status update(glc_fit *base, bool *changed) {
    const compute_fit *fit = (compute_fit *)base;
    const double begun = glc_now();
    counters counted;
    GLC_TRY(dispatch_clusters(fit, "divide sums into centers", fit->plan.divide,
                              base->points->rows->d, &counted));
    *changed = counted.changed != 0;
    base->update_seconds += glc_now() - begun;
    return GLC_OK;
}

static glc_status measure(glc_fit *base, glc_exact *inertia, float *dist2) {
    const compute_fit *fit = (compute_fit *)base;
    const glc_compute *compute = fit->compute;
    glUseProgram(fit->plan.own_distance);
    dispatch_rows(fit, "distance to own center", WORKGROUP, 1);

    const size_t segments = glc_div_up(base->points->rows->n, compute->segment_rows);
    glc_exact *totals = glc_alloc(base->points->ctx, segments, sizeof *totals);
    if (!totals) return GLC_ERR_MEMORY;
    const glc_status status = glc_compute_segment_totals(compute, fit->dist2, &fit->totals, totals);
    *inertia = (glc_exact){{0}};
    for (size_t s = 0; s < segments; s++) glc_exact_add(inertia, &totals[s]);
    free(totals);
    return status == GLC_OK && dist2 ? glc_compute_read_row_words(compute, fit->dist2, dist2)
                                     : status;
}

static glc_status read_centers(glc_fit *base, float *centers) {
    const compute_fit *fit = (compute_fit *)base;
    const size_t d = base->points->rows->d;
    float *padded = glc_alloc(base->points->ctx, 1, fit->pages[0].centers.bytes);
    glc_status status = padded ? GLC_OK : GLC_ERR_MEMORY;
    for (const page *p = fit->pages; p < fit->pages + fit->page_count && status == GLC_OK; p++) {
        status = glc_buffer_read(fit->compute->gl, &p->centers, 0, p->centers.bytes, padded);
        for (size_t c = 0; c < p->count; c++)
            memcpy(centers + (p->first + c) * d, padded + c * 4 * fit->compute->groups,
                   d * sizeof *padded);
    }
    free(padded);
    return status;
}

static glc_status read_labels(glc_fit *base, int32_t *labels) {
    const compute_fit *fit = (compute_fit *)base;
    return glc_compute_read_row_words(fit->compute, fit->labels, labels);
}

glc_status glc_compute_nearest(glc_points *points, const float *centers, size_t k,
                               int32_t *labels) {
    glc_fit *fit = NULL;
    glc_status status = create(points, centers, k, &fit);
    if (status == GLC_OK) {
        assign_pages((compute_fit *)fit);
        status = read_labels(fit, labels);
    }
    destroy(fit);
    return status;
}

const glc_fit_ops glc_compute_fit_ops = {
    .create = create,
    .destroy = destroy,
    .assign = assign,
    .set_labels = set_labels,
    .update = update,
    .measure = measure,
    .read_centers = read_centers,
    .read_labels = read_labels,
};
