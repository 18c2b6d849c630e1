/* Lloyd's steps on the GPU: assign, accumulate the rows that moved, divide.
 *
 * An assignment queues all three and then reads the counters, so the host waits once an iteration.
 * The means rest in a second buffer, and an update only swaps the two. */
#include "core/metric.h"
#include "core/os.h"
#include "core/sphere.h"
#include "engine/compute/labeler.h"
#include "engine/compute/plan.h"
#include "engine/compute/pruning.h"

#include <stdlib.h>
#include <string.h>

enum { WORKGROUP = 256, LIST_MOVES_ROWS = 4 * WORKGROUP };

/* Each takes more than the one before: centers that move, bounds, and sums. */
typedef enum purpose { LABEL_ONCE, LABEL_WINDOW, PRUNE_WINDOW, ITERATE } purpose;

typedef struct page {
    size_t first, count;
    glc_buffer centers, means;
    glc_buffer sums; /* [cluster][d + 1][word]; the last of a cluster's sums is its weight */
} page;

typedef struct compute_fit {
    glc_fit base;
    const glc_compute *compute;
    glc_plan plan;
    page *pages;
    size_t page_count;
    glc_lists lists;
    glc_pruning pruning;
    bool means_wait;   /* for an update */
    bool means_differ; /* from the centers, by more than the sign of a zero */
    glc_buffer totals;
    GLuint timer;
} compute_fit;

static glc_status create_pages(compute_fit *fit, const float *centers, purpose use) {
    const glc_compute *compute = fit->compute;
    glc_gl *gl = compute->gl;
    const size_t d = compute->base.rows->d;
    const size_t count = glc_div_up(fit->base.k, fit->plan.page_clusters);
    fit->pages = glc_alloc(gl->ctx, count, sizeof *fit->pages);
    if (!fit->pages) return GLC_ERR_MEMORY;
    fit->page_count = count;
    for (page *p = fit->pages; p < fit->pages + count; p++) {
        p->first = (size_t)(p - fit->pages) * fit->plan.page_clusters;
        p->count = glc_min(fit->plan.page_clusters, fit->base.k - p->first);
        GLC_TRY(glc_buffer_create(gl, "centers", p->count * compute->groups * 16, &p->centers));
        GLC_TRY(glc_compute_write_centers(compute, centers + p->first * d, p->count, &p->centers));
        if (use == LABEL_ONCE) continue;
        GLC_TRY(glc_buffer_create(gl, "centers", p->centers.bytes, &p->means));
        if (use != ITERATE) continue;
        GLC_TRY(glc_buffer_create(gl, "exact sums", p->count * (d + 1) * fit->plan.sums.words * 4,
                                  &p->sums));
        /* For its padding. A clear could overtake the write of set_centers() on NVIDIA's driver. */
        GLC_TRY(glc_compute_write_centers(compute, centers + p->first * d, p->count, &p->means));
        glc_buffer_fill(&p->sums, 0);
    }
    return GLC_OK;
}

static glc_status create_lists(compute_fit *fit, purpose use) {
    glc_list_shape shapes[GLC_LIST_COUNT] = {[GLC_LIST_MOVED] = fit->plan.moves};
    size_t part_rows = fit->compute->chunk_rows;
    /* The filter lists its moves, whether or not sums follow them. */
    if (use == PRUNE_WINDOW)
        shapes[GLC_LIST_MOVED] = (glc_list_shape){.region = 1, .most = WORKGROUP};
    if (use >= PRUNE_WINDOW && fit->page_count == 1)
        GLC_TRY(glc_pruning_plan(fit->compute, fit->base.k, use == PRUNE_WINDOW, &fit->pruning,
                                 shapes, &part_rows));
    GLC_TRY(glc_lists_create(fit->compute, part_rows, shapes, &fit->lists));
    if (!fit->pruning.on) return GLC_OK;
    return glc_pruning_start(&fit->pruning, &fit->lists, &fit->pages->centers);
}

static glc_status create_fit(glc_points *points, const float *centers, size_t k, purpose use,
                             glc_fit **out) {
    const glc_compute *compute = (glc_compute *)points;
    compute_fit *fit = glc_alloc(points->ctx, 1, sizeof *fit);
    if (!fit) return GLC_ERR_MEMORY;
    *out = &fit->base;
    fit->base = (glc_fit){.points = points, .k = k, .readback_seconds = -1};
    fit->compute = compute;
    GLC_TRY((use == ITERATE ? glc_plan_fit : glc_plan_labeling)(compute, k, &fit->plan));
    GLC_TRY(create_pages(fit, centers, use));
    GLC_TRY(glc_buffer_create(compute->gl, "inertia by segment", glc_compute_totals_bytes(compute),
                              &fit->totals));
    GLC_TRY(create_lists(fit, use));
    glGenQueries(1, &fit->timer);
    return glc_gl_check(compute->gl, "preparing a fit");
}

static glc_status create(glc_points *points, const float *centers, size_t k, glc_fit **out) {
    return create_fit(points, centers, k, ITERATE, out);
}

static void destroy(glc_fit *base) {
    compute_fit *fit = (compute_fit *)base;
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

static void bind_page(const page *p) {
    glc_buffer_bind(&p->centers, GLC_BIND_CENTERS);
    glc_buffer_bind(&p->sums, GLC_BIND_SUMS);
    glUniform2i(GLC_AT_PAGE, (GLint)p->first, (GLint)p->count);
}

static void bind_chunk(const compute_fit *fit, size_t c) {
    glc_lists_bind_chunk(&fit->lists, c);
    glUniform1i(GLC_AT_ROWS, (GLint)fit->compute->chunks[c].count);
}

/* Long work is cut into submissions, since desktop drivers reset a GPU that stays busy for seconds.
 */
static void assign_page(const compute_fit *fit, const page *p) {
    const glc_compute *compute = fit->compute;
    const size_t workgroup_rows = fit->plan.assign_rows;
    const size_t workgroup_work = workgroup_rows * p->count * compute->groups * 4;
    const size_t most = glc_div_up(compute->gl->limits.work, workgroup_work);
    bind_page(p);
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

static void assign_pages(const compute_fit *fit) {
    glc_gl_begin_pass(fit->compute->gl, "assign rows to nearest centers");
    glUseProgram(fit->plan.assign);
    for (size_t p = 0; p < fit->page_count; p++) assign_page(fit, &fit->pages[p]);
    glc_gl_end_pass(fit->compute->gl);
}

static void list_moves(const compute_fit *fit) {
    glUseProgram(fit->plan.list_moves);
    glc_lists_dispatch_rows(&fit->lists, "list rows that moved", LIST_MOVES_ROWS);
}

/* Moves the listed rows between the clusters' sums, and makes the means of those. */
static glc_status follow_moves(compute_fit *fit, glc_counted *counted) {
    glUseProgram(fit->plan.accumulate);
    glUniform1i(GLC_AT_SUM_LOW, fit->plan.sums.low);
    for (const page *p = fit->pages; p < fit->pages + fit->page_count; p++) {
        bind_page(p);
        glc_lists_dispatch(&fit->lists, "move rows between sums", GLC_LIST_MOVED);
    }
    glc_gl_begin_pass(fit->compute->gl, "divide sums into means");
    glUseProgram(fit->plan.divide);
    for (const page *p = fit->pages; p < fit->pages + fit->page_count; p++) {
        bind_page(p);
        glc_buffer_bind(&p->means, GLC_BIND_OTHER_CENTERS);
        glDispatchCompute((GLuint)glc_div_up(p->count * fit->base.points->rows->d, WORKGROUP), 1,
                          1);
    }
    glc_compute_barrier();
    glc_gl_end_pass(fit->compute->gl);
    GLC_TRY(glc_lists_count(&fit->lists, counted));
    fit->means_wait = true;
    fit->means_differ = counted->centers_changed;
    return GLC_OK;
}

static glc_status assign(glc_fit *base, glc_assignment *outcome) {
    compute_fit *fit = (compute_fit *)base;
    const double begun = glc_now();
    const bool pruned = fit->pruning.on;
    glc_lists_clear(&fit->lists);
    if (!pruned) glc_lists_keep_labels(&fit->lists);

    glBeginQuery(GL_TIME_ELAPSED, fit->timer);
    if (pruned)
        glc_pruning_assign(&fit->pruning, &fit->pages->centers);
    else
        assign_pages(fit);
    glEndQuery(GL_TIME_ELAPSED);
    /* A software renderer has done the work by now, and its timers do not see it. */
    const double submitted = glc_now();
    if (!pruned) list_moves(fit);
    glc_counted counted;
    GLC_TRY(follow_moves(fit, &counted));
    if (pruned) glc_pruning_review(&fit->pruning, &counted);
    *outcome = (glc_assignment){counted.entries[GLC_LIST_MOVED], counted.empty_clusters};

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
    glc_lists_clear(&fit->lists);
    glc_lists_keep_labels(&fit->lists);
    glFinish(); /* NVIDIA's driver can let the labels' first clear overtake this write */
    for (size_t c = 0; c < compute->chunk_count; c++)
        glc_buffer_write(&fit->lists.labels[c], 0, fit->lists.labels[c].bytes,
                         labels + compute->chunks[c].first);
    fit->pruning.keys_stand = false;
    list_moves(fit);
    glc_counted counted;
    return follow_moves(fit, &counted);
}

/* Roots and quotients differ between drivers, so the host brings the means to length 1. A cluster
 * without weight has its center for a mean. */
static glc_status turn_page(const compute_fit *fit, const page *p, float *centers, bool *changed) {
    glc_gl *gl = fit->compute->gl;
    const size_t pitch = 4 * fit->compute->groups;
    const size_t d = fit->base.points->rows->d;
    float *means = centers + p->count * pitch;
    GLC_TRY(glc_download(gl, &p->centers, centers));
    GLC_TRY(glc_download(gl, &p->means, means));
    for (size_t c = 0; c < p->count; c++)
        *changed = glc_turn_center(centers + c * pitch, means + c * pitch, d) || *changed;
    return glc_upload_rows(gl, centers, p->count, d, pitch, &p->centers);
}

static glc_status turn_centers(compute_fit *fit, bool *changed) {
    const double begun = glc_now();
    float *scratch = glc_alloc(fit->base.points->ctx, 2, fit->pages[0].centers.bytes);
    glc_status status = scratch ? GLC_OK : GLC_ERR_MEMORY;
    *changed = false;
    for (size_t p = 0; p < fit->page_count && status == GLC_OK; p++)
        status = turn_page(fit, &fit->pages[p], scratch, changed);
    free(scratch);
    fit->base.update_seconds += glc_now() - begun;
    return status;
}

static void take_means(compute_fit *fit, bool changed) {
    for (page *p = fit->pages; p < fit->pages + fit->page_count; p++) {
        const glc_buffer last = p->centers;
        p->centers = p->means;
        p->means = last;
    }
    if (changed && fit->pruning.on)
        glc_pruning_follow(&fit->pruning, &fit->pages->centers, &fit->pages->means);
}

static glc_status update(glc_fit *base, bool *changed) {
    compute_fit *fit = (compute_fit *)base;
    *changed = fit->means_differ;
    if (!fit->means_wait) return GLC_OK;
    fit->means_wait = fit->means_differ = false;
    if (glc_metric_is_angular(base->points->rows->metric)) return turn_centers(fit, changed);
    take_means(fit, *changed);
    return GLC_OK;
}

static glc_status set_centers(glc_fit *base, const float *centers) {
    compute_fit *fit = (compute_fit *)base;
    for (const page *p = fit->pages; p < fit->pages + fit->page_count; p++)
        GLC_TRY(glc_compute_write_centers(fit->compute, centers + p->first * base->points->rows->d,
                                          p->count, &p->means));
    fit->means_wait = fit->means_differ = false;
    take_means(fit, true);
    return GLC_OK;
}

static glc_status read_exact_sums(glc_fit *base, glc_sum_form form, uint32_t *table) {
    const compute_fit *fit = (compute_fit *)base;
    const glc_sum_form own = fit->plan.sums;
    const size_t width = base->points->rows->d + 1;
    const bool same = own.low == form.low && own.words == form.words;
    uint32_t *words = same ? NULL : glc_alloc(base->points->ctx, 1, fit->pages[0].sums.bytes);
    glc_status status = same || words ? GLC_OK : GLC_ERR_MEMORY;
    for (const page *p = fit->pages; p < fit->pages + fit->page_count && status == GLC_OK; p++) {
        uint32_t *to = table + p->first * width * form.words;
        status = glc_download(fit->compute->gl, &p->sums, same ? to : words);
        for (size_t i = 0; !same && i < p->count * width; i++) {
            const glc_exact sum = glc_sum_value(own, words + i * own.words);
            glc_sum_store(form, &sum, to + i * form.words);
        }
    }
    free(words);
    return status;
}

static glc_status read_sums(glc_fit *base, double *sums) {
    const glc_sum_form form = ((compute_fit *)base)->plan.sums;
    glc_context *ctx = base->points->ctx;
    const size_t width = base->points->rows->d + 1;
    uint32_t *table = glc_alloc(ctx, base->k * width * form.words, sizeof *table);
    if (!table) return GLC_ERR_MEMORY;
    const glc_status status = read_exact_sums(base, form, table);
#pragma omp parallel for num_threads(glc_threads_for(ctx, 64 * base->k * width))
    for (size_t c = 0; c < base->k; c++)
        glc_sums_round(form, width, table + c * width * form.words, sums + c * width);
    free(table);
    return status;
}

static void measure_rows(compute_fit *fit) {
    const glc_compute *compute = fit->compute;
    fit->pruning.keys_stand = false; /* they share a buffer with the distances */
    glc_gl_begin_pass(compute->gl, "distance to own center");
    glUseProgram(fit->plan.own_distance);
    for (const page *p = fit->pages; p < fit->pages + fit->page_count; p++) {
        bind_page(p);
        for (size_t c = 0; c < compute->chunk_count; c++) {
            bind_chunk(fit, c);
            glDispatchCompute((GLuint)glc_div_up(compute->chunks[c].count, WORKGROUP), 1, 1);
        }
    }
    glc_compute_barrier();
    glc_gl_end_pass(compute->gl);
}

static glc_status measure(glc_fit *base, glc_exact *inertia, float *dist2) {
    compute_fit *fit = (compute_fit *)base;
    const glc_compute *compute = fit->compute;
    measure_rows(fit);
    const size_t segments = glc_div_up(base->points->rows->n, compute->segment_rows);
    glc_exact *totals = glc_alloc(base->points->ctx, segments, sizeof *totals);
    if (!totals) return GLC_ERR_MEMORY;
    const glc_status status =
        glc_compute_segment_totals(compute, fit->lists.dist2, &fit->totals, totals);
    *inertia = (glc_exact){{0}};
    for (size_t s = 0; s < segments; s++) glc_exact_add(inertia, &totals[s]);
    free(totals);
    return status == GLC_OK && dist2 ? glc_compute_read_row_words(compute, fit->lists.dist2, dist2)
                                     : status;
}

static glc_status read_centers(glc_fit *base, float *centers) {
    const compute_fit *fit = (compute_fit *)base;
    const size_t d = base->points->rows->d;
    if (d % 4 == 0 && fit->page_count == 1)
        return glc_download(fit->compute->gl, &fit->pages->centers, centers);
    float *padded = glc_alloc(base->points->ctx, 1, fit->pages[0].centers.bytes);
    glc_status status = padded ? GLC_OK : GLC_ERR_MEMORY;
    for (const page *p = fit->pages; p < fit->pages + fit->page_count && status == GLC_OK; p++) {
        status = glc_download_part(fit->compute->gl, &p->centers, 0, p->centers.bytes, padded);
        for (size_t c = 0; c < p->count; c++)
            memcpy(centers + (p->first + c) * d, padded + c * 4 * fit->compute->groups,
                   d * sizeof *padded);
    }
    free(padded);
    return status;
}

static glc_status read_labels(glc_fit *base, int32_t *labels) {
    const compute_fit *fit = (compute_fit *)base;
    return glc_compute_read_row_words(fit->compute, fit->lists.labels, labels);
}

glc_status glc_compute_nearest(glc_points *points, const float *centers, size_t k,
                               int32_t *labels) {
    glc_fit *fit = NULL;
    glc_status status = create_fit(points, centers, k, LABEL_ONCE, &fit);
    if (status == GLC_OK) {
        assign_pages((compute_fit *)fit);
        status = read_labels(fit, labels);
    }
    destroy(fit);
    return status;
}

glc_status glc_labeler_create(glc_points *window, const float *centers, size_t k, bool may_prune,
                              glc_fit **out) {
    return create_fit(window, centers, k, may_prune ? PRUNE_WINDOW : LABEL_WINDOW, out);
}

bool glc_labeler_makes_keys(const glc_fit *labeler) {
    return ((const compute_fit *)labeler)->pruning.on;
}

glc_labeled glc_labeler_queue(glc_fit *labeler, bool with_keys) {
    compute_fit *fit = (compute_fit *)labeler;
    if (with_keys) {
        glc_lists_follow_count(&fit->lists);
        glc_lists_clear(&fit->lists);
        fit->pruning.keys_stand = false; /* they were other rows' */
        glc_pruning_assign(&fit->pruning, &fit->pages->centers);
    } else {
        assign_pages(fit);
    }
    return (glc_labeled){fit->lists.labels, fit->lists.dist2};
}

glc_status glc_labeler_read_wear(const glc_fit *labeler, float *wear) {
    return glc_pruning_read_wear(&((const compute_fit *)labeler)->pruning, wear);
}

const glc_fit_ops glc_compute_fit_ops = {
    .create = create,
    .destroy = destroy,
    .assign = assign,
    .set_labels = set_labels,
    .update = update,
    .measure = measure,
    .read_sums = read_sums,
    .read_exact_sums = read_exact_sums,
    .set_centers = set_centers,
    .read_centers = read_centers,
    .read_labels = read_labels,
};
