/* A fit of streamed rows is two fits with the same centers: the head's on the GPU, and the tail's
 * on the host. Their exact sums add up to those of one. */
#include "library/engines/blocks/tail.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

typedef struct part {
    const glc_fit_ops *ops;
    glc_fit *fit;
    size_t first; /* row */
} part;

typedef struct blocks_fit {
    glc_fit base;
    glc_tail tail;
    part parts[2]; /* the tail, and the head if there is one */
    size_t part_count;
    float *centers;
    glc_sum_form form;
    uint32_t *sums; /* in that form */
} blocks_fit;

static const part *end_of_parts(const blocks_fit *fit) {
    return fit->parts + fit->part_count;
}

static glc_status add_part(blocks_fit *fit, const glc_fit_ops *ops, glc_points *points,
                           size_t first) {
    part *p = &fit->parts[fit->part_count++];
    *p = (part){.ops = ops, .first = first};
    return ops->create(points, fit->centers, fit->base.k, &p->fit);
}

static glc_status create(glc_points *points, const float *centers, size_t k, glc_fit **out) {
    glc_blocks *blocks = (glc_blocks *)points;
    blocks_fit *fit = glc_alloc(points->ctx, 1, sizeof *fit);
    if (!fit) return GLC_ERR_MEMORY;
    *out = &fit->base;
    fit->base = (glc_fit){.points = points, .k = k, .readback_seconds = -1};
    fit->form = glc_sum_form_for(points->rows, points->rows->n);
    fit->centers = glc_alloc(points->ctx, 1, glc_fit_center_bytes(*out));
    fit->sums =
        glc_alloc(points->ctx, glc_fit_sum_count(*out) * fit->form.words, sizeof *fit->sums);
    if (!fit->centers || !fit->sums) return GLC_ERR_MEMORY;
    memcpy(fit->centers, centers, glc_fit_center_bytes(*out));
    GLC_TRY(glc_tail_open(blocks, centers, k, true, &fit->tail));
    GLC_TRY(add_part(fit, &glc_host_fit_ops, &fit->tail.host.base, blocks->head_rows.n));
    GLC_TRY(glc_tail_prune(&fit->tail, glc_host_fit_labels(fit->parts->fit)));
    return blocks->head ? add_part(fit, &glc_compute_fit_ops, blocks->head, 0) : GLC_OK;
}

static void destroy(glc_fit *base) {
    blocks_fit *fit = (blocks_fit *)base;
    if (!fit) return;
    for (const part *p = fit->parts; p < end_of_parts(fit); p++) p->ops->destroy(p->fit);
    glc_tail_close(&fit->tail);
    free(fit->centers);
    free(fit->sums);
    free(fit);
}

static glc_status read_exact_sums(glc_fit *base, glc_sum_form form, uint32_t *table) {
    const part *parts = ((blocks_fit *)base)->parts;
    GLC_TRY(parts[0].ops->read_exact_sums(parts[0].fit, form, table));
    if (!parts[1].fit) return GLC_OK;
    uint32_t *terms =
        glc_alloc(base->points->ctx, glc_fit_sum_count(base) * form.words, sizeof *terms);
    if (!terms) return GLC_ERR_MEMORY;
    const glc_status status = parts[1].ops->read_exact_sums(parts[1].fit, form, terms);
    glc_sums_add(form, glc_fit_sum_count(base), table, terms);
    free(terms);
    return status;
}

static glc_status assign(glc_fit *base, glc_assignment *outcome) {
    blocks_fit *fit = (blocks_fit *)base;
    const double begun = glc_now();
    const double before = base->assign_seconds;
    outcome->moved = 0;
    base->assign_seconds = 0;
    for (const part *p = fit->parts; p < end_of_parts(fit); p++) {
        glc_assignment share;
        GLC_TRY(p->ops->assign(p->fit, &share));
        outcome->moved += share.moved;
        base->assign_seconds += p->fit->assign_seconds;
    }
    GLC_TRY(read_exact_sums(base, fit->form, fit->sums));
    outcome->empty = glc_sums_count_empty(fit->form, base->k, base->points->rows->d, fit->sums);
    base->update_seconds += glc_now() - begun - (base->assign_seconds - before);
    return GLC_OK;
}

static glc_status set_labels(glc_fit *base, const int32_t *labels) {
    blocks_fit *fit = (blocks_fit *)base;
    glc_tail_forget_changed(&fit->tail, labels + fit->parts->first);
    for (const part *p = fit->parts; p < end_of_parts(fit); p++)
        GLC_TRY(p->ops->set_labels(p->fit, labels + p->first));
    return read_exact_sums(base, fit->form, fit->sums);
}

static glc_status share_centers(const blocks_fit *fit) {
    for (const part *p = fit->parts; p < end_of_parts(fit); p++)
        GLC_TRY(p->ops->set_centers(p->fit, fit->centers));
    return GLC_OK;
}

static glc_status update(glc_fit *base, bool *changed) {
    blocks_fit *fit = (blocks_fit *)base;
    const double begun = glc_now();
    GLC_TRY(glc_sums_update(base->points->ctx, base->points->rows, fit->form, base->k, fit->sums,
                            fit->centers, changed));
    GLC_TRY(share_centers(fit));
    base->update_seconds += glc_now() - begun;
    return GLC_OK;
}

static glc_status measure(glc_fit *base, glc_exact *inertia, float *dist2) {
    const blocks_fit *fit = (blocks_fit *)base;
    *inertia = (glc_exact){{0}};
    for (const part *p = fit->parts; p < end_of_parts(fit); p++) {
        glc_exact share;
        GLC_TRY(p->ops->measure(p->fit, &share, dist2 ? dist2 + p->first : NULL));
        glc_exact_add(inertia, &share);
    }
    return GLC_OK;
}

static glc_status read_sums(glc_fit *base, double *sums) {
    const blocks_fit *fit = (blocks_fit *)base;
    glc_sums_round(fit->form, glc_fit_sum_count(base), fit->sums, sums);
    return GLC_OK;
}

static glc_status set_centers(glc_fit *base, const float *centers) {
    memcpy(((blocks_fit *)base)->centers, centers, glc_fit_center_bytes(base));
    return share_centers((blocks_fit *)base);
}

static glc_status read_centers(glc_fit *base, float *centers) {
    memcpy(centers, ((blocks_fit *)base)->centers, glc_fit_center_bytes(base));
    return GLC_OK;
}

static glc_status read_labels(glc_fit *base, int32_t *labels) {
    const blocks_fit *fit = (blocks_fit *)base;
    for (const part *p = fit->parts; p < end_of_parts(fit); p++)
        GLC_TRY(p->ops->read_labels(p->fit, labels + p->first));
    return GLC_OK;
}

const glc_fit_ops glc_blocks_fit_ops = {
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
