/* A fit made of other fits with the same centers, whose exact sums add up to those of one.
 *
 * Streamed rows (blocks/) have two parts: the tail's fit on the host, and the head's on the GPU.
 * Ranks (ranks/) have one each, or none without rows. Every rank adds up the same sums and divides
 * them itself, so centers never travel: an iteration costs one agreement and one sum of k (d + 1)
 * integers. */
#include "library/engines/blocks/tail.h"
#include "library/engines/ranks/ranks.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

typedef struct part {
    const glc_fit_ops *ops;
    glc_fit *fit;
    size_t first; /* row */
} part;

typedef struct joint_fit {
    glc_fit base;
    part parts[2];
    size_t part_count;
    float *centers;
    glc_sum_form form;
    uint32_t *sums;     /* of all parts and ranks, in that form */
    double own_seconds; /* beside the parts' */
    glc_tail tail;      /* of streamed rows */
    uint64_t
        *wire; /* over ranks: the sums' words with room for carries, then the rows that moved */
} joint_fit;

static const part *end_of_parts(const joint_fit *fit) {
    return fit->parts + fit->part_count;
}

static size_t word_count(const joint_fit *fit) {
    return glc_fit_sum_count(&fit->base) * fit->form.words;
}

static glc_status add_part(joint_fit *fit, const glc_fit_ops *ops, glc_points *points,
                           size_t first) {
    part *p = &fit->parts[fit->part_count++];
    *p = (part){.ops = ops, .first = first};
    return ops->create(points, fit->centers, fit->base.k, &p->fit);
}

static glc_status add_streamed_parts(joint_fit *fit, glc_blocks *blocks) {
    GLC_TRY(glc_tail_open(blocks, fit->centers, fit->base.k, true, &fit->tail));
    GLC_TRY(add_part(fit, &glc_host_fit_ops, &fit->tail.host.base, blocks->head_rows.n));
    GLC_TRY(glc_tail_prune(&fit->tail, glc_host_fit_labels(fit->parts->fit)));
    return blocks->head ? add_part(fit, &glc_compute_fit_ops, blocks->head, 0) : GLC_OK;
}

static glc_status add_rank_part(joint_fit *fit, const glc_rank_points *ranked) {
    fit->wire = glc_alloc(ranked->base.ctx, word_count(fit) + 1, sizeof *fit->wire);
    if (!fit->wire) return GLC_ERR_MEMORY;
    return ranked->inner ? add_part(fit, ranked->inner->engine->fit, ranked->inner, 0) : GLC_OK;
}

static glc_status create(glc_points *points, const float *centers, size_t k, glc_fit **out) {
    joint_fit *fit = glc_alloc(points->ctx, 1, sizeof *fit);
    if (!fit) return GLC_ERR_MEMORY;
    *out = &fit->base;
    fit->base = (glc_fit){.points = points, .k = k, .readback_seconds = -1};
    fit->form = glc_sum_form_for(points->rows, glc_points_split(points).total);
    fit->centers = glc_alloc(points->ctx, 1, glc_fit_center_bytes(*out));
    fit->sums = glc_alloc(points->ctx, word_count(fit), sizeof *fit->sums);
    if (!fit->centers || !fit->sums) return GLC_ERR_MEMORY;
    memcpy(fit->centers, centers, glc_fit_center_bytes(*out));
    const glc_rank_points *ranked = glc_as_rank_points(points);
    return ranked ? add_rank_part(fit, ranked) : add_streamed_parts(fit, (glc_blocks *)points);
}

static void destroy(glc_fit *base) {
    joint_fit *fit = (joint_fit *)base;
    if (!fit) return;
    for (const part *p = fit->parts; p < end_of_parts(fit); p++) p->ops->destroy(p->fit);
    glc_tail_close(&fit->tail);
    free(fit->centers);
    free(fit->sums);
    free(fit->wire);
    free(fit);
}

/* Adding up, and waiting for other ranks, count as part of the update. */
static void count_time(joint_fit *fit, double begun) {
    fit->own_seconds += glc_now() - begun;
    fit->base.assign_seconds = 0;
    fit->base.update_seconds = fit->own_seconds;
    for (const part *p = fit->parts; p < end_of_parts(fit); p++) {
        fit->base.assign_seconds += p->fit->assign_seconds;
        fit->base.update_seconds += p->fit->update_seconds;
        if (fit->wire) fit->base.readback_seconds = p->fit->readback_seconds;
    }
}

static glc_status add_sums_of(joint_fit *fit, const part *p) {
    uint32_t *terms = glc_alloc(fit->base.points->ctx, word_count(fit), sizeof *terms);
    if (!terms) return GLC_ERR_MEMORY;
    const glc_status status = p->ops->read_exact_sums(p->fit, fit->form, terms);
    glc_sums_add(fit->form, glc_fit_sum_count(&fit->base), fit->sums, terms);
    free(terms);
    return status;
}

static glc_status add_up_ranks(joint_fit *fit, uint64_t *moved) {
    const size_t words = word_count(fit);
    for (size_t w = 0; w < words; w++) fit->wire[w] = fit->part_count ? fit->sums[w] : 0;
    fit->wire[words] = *moved;
    GLC_TRY(glc_group_sum(fit->base.points->ctx, fit->wire, words + 1));
    *moved = fit->wire[words];
    for (size_t first = 0; first < words; first += fit->form.words) {
        uint64_t carry = 0;
        for (size_t w = first; w < first + fit->form.words; w++, carry >>= 32)
            fit->sums[w] = (uint32_t)(carry += fit->wire[w]);
    }
    return GLC_OK;
}

/* Makes the sums those of all parts, and then them and `*moved` those of all ranks. */
static glc_status join_sums(joint_fit *fit, uint64_t *moved) {
    const double begun = glc_now();
    const part *first = fit->parts;
    if (fit->part_count > 0) GLC_TRY(first->ops->read_exact_sums(first->fit, fit->form, fit->sums));
    if (fit->part_count > 1) GLC_TRY(add_sums_of(fit, first + 1));
    if (fit->wire) GLC_TRY(add_up_ranks(fit, moved));
    count_time(fit, begun);
    return GLC_OK;
}

static glc_status assign(glc_fit *base, glc_assignment *outcome) {
    joint_fit *fit = (joint_fit *)base;
    outcome->moved = 0;
    for (const part *p = fit->parts; p < end_of_parts(fit); p++) {
        glc_assignment share;
        GLC_TRY(p->ops->assign(p->fit, &share));
        outcome->moved += share.moved;
    }
    GLC_TRY(join_sums(fit, &outcome->moved));
    outcome->empty = glc_sums_count_empty(fit->form, base->k, base->points->rows->d, fit->sums);
    return GLC_OK;
}

static glc_status set_labels(glc_fit *base, const int32_t *labels) {
    joint_fit *fit = (joint_fit *)base;
    if (!fit->wire) glc_tail_forget_changed(&fit->tail, labels + fit->parts->first);
    for (const part *p = fit->parts; p < end_of_parts(fit); p++)
        GLC_TRY(p->ops->set_labels(p->fit, labels + p->first));
    return join_sums(fit, &(uint64_t){0});
}

static glc_status share_centers(const joint_fit *fit) {
    for (const part *p = fit->parts; p < end_of_parts(fit); p++)
        GLC_TRY(p->ops->set_centers(p->fit, fit->centers));
    return GLC_OK;
}

static glc_status update(glc_fit *base, bool *changed) {
    joint_fit *fit = (joint_fit *)base;
    const double begun = glc_now();
    GLC_TRY(glc_sums_update(base->points->ctx, base->points->rows, fit->form, base->k, fit->sums,
                            fit->centers, changed));
    GLC_TRY(share_centers(fit));
    count_time(fit, begun);
    return GLC_OK;
}

static glc_status measure(glc_fit *base, glc_exact *inertia, float *dist2) {
    const joint_fit *fit = (joint_fit *)base;
    *inertia = (glc_exact){{0}};
    for (const part *p = fit->parts; p < end_of_parts(fit); p++) {
        glc_exact share;
        GLC_TRY(p->ops->measure(p->fit, &share, dist2 ? dist2 + p->first : NULL));
        glc_exact_add(inertia, &share);
    }
    return fit->wire ? glc_group_sum_exact(base->points->ctx, inertia, 1) : GLC_OK;
}

static glc_status read_sums(glc_fit *base, double *sums) {
    const joint_fit *fit = (joint_fit *)base;
    glc_sums_round(fit->form, glc_fit_sum_count(base), fit->sums, sums);
    return GLC_OK;
}

static glc_status read_exact_sums(glc_fit *base, glc_sum_form form, uint32_t *table) {
    const joint_fit *fit = (joint_fit *)base;
    for (size_t i = 0; i < glc_fit_sum_count(base); i++) {
        const glc_exact sum = glc_sum_value(fit->form, fit->sums + i * fit->form.words);
        glc_sum_store(form, &sum, table + i * form.words);
    }
    return GLC_OK;
}

static glc_status set_centers(glc_fit *base, const float *centers) {
    memcpy(((joint_fit *)base)->centers, centers, glc_fit_center_bytes(base));
    return share_centers((joint_fit *)base);
}

static glc_status read_centers(glc_fit *base, float *centers) {
    memcpy(centers, ((joint_fit *)base)->centers, glc_fit_center_bytes(base));
    return GLC_OK;
}

static glc_status read_labels(glc_fit *base, int32_t *labels) {
    const joint_fit *fit = (joint_fit *)base;
    for (const part *p = fit->parts; p < end_of_parts(fit); p++)
        GLC_TRY(p->ops->read_labels(p->fit, labels + p->first));
    return GLC_OK;
}

const glc_fit_ops glc_joint_fit_ops = {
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
