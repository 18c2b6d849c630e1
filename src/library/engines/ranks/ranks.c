/* Every rank adds up the same exact sums and divides them itself, so centers never travel: an
 * iteration costs one agreement and one sum of k (d + 1) integers. */
#include "library/engines/ranks/ranks.h"

#include "library/engines/blocks/blocks.h"
#include "library/engines/soft.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

typedef struct rank_fit {
    glc_fit base;
    glc_fit *inner; /* NULL on a rank without rows */
    float *centers;
    glc_sum_form form;
    uint32_t *table; /* of all ranks */
    uint64_t *wire;  /* the table's words with room for their carries, then the rows that moved */
    double joint_seconds;
} rank_fit;

static const glc_fit_ops *inner_ops(const rank_fit *fit) {
    return fit->inner->points->engine->fit;
}

/* Waiting for other ranks counts as part of the update. */
static void count_time(rank_fit *fit, double begun) {
    fit->joint_seconds += glc_now() - begun;
    fit->base.update_seconds = fit->joint_seconds;
    if (!fit->inner) return;
    fit->base.assign_seconds = fit->inner->assign_seconds;
    fit->base.readback_seconds = fit->inner->readback_seconds;
    fit->base.update_seconds += fit->inner->update_seconds;
}

static glc_status create(glc_points *points, const float *centers, size_t k, glc_fit **out) {
    const glc_rank_points *ranked = glc_as_rank_points(points);
    rank_fit *fit = glc_alloc(points->ctx, 1, sizeof *fit);
    if (!fit) return GLC_ERR_MEMORY;
    *out = &fit->base;
    fit->base = (glc_fit){.points = points, .k = k, .readback_seconds = -1};
    fit->form = glc_sum_form_for(points->rows, ranked->split.total);
    const size_t words = glc_fit_sum_count(*out) * fit->form.words;
    fit->centers = glc_alloc(points->ctx, 1, glc_fit_center_bytes(*out));
    fit->table = glc_alloc(points->ctx, words, sizeof *fit->table);
    fit->wire = glc_alloc(points->ctx, words + 1, sizeof *fit->wire);
    if (!fit->centers || !fit->table || !fit->wire) return GLC_ERR_MEMORY;
    memcpy(fit->centers, centers, glc_fit_center_bytes(*out));
    if (!ranked->inner) return GLC_OK;
    return ranked->inner->engine->fit->create(ranked->inner, centers, k, &fit->inner);
}

static void destroy(glc_fit *base) {
    rank_fit *fit = (rank_fit *)base;
    if (!fit) return;
    if (fit->inner) glc_as_rank_points(base->points)->inner->engine->fit->destroy(fit->inner);
    free(fit->centers);
    free(fit->table);
    free(fit->wire);
    free(fit);
}

/* Makes the table and `*moved` those of all ranks. */
static glc_status join_sums(rank_fit *fit, uint64_t *moved) {
    const double begun = glc_now();
    const size_t words = glc_fit_sum_count(&fit->base) * fit->form.words;
    if (fit->inner) GLC_TRY(inner_ops(fit)->read_exact_sums(fit->inner, fit->form, fit->table));
    for (size_t w = 0; w < words; w++) fit->wire[w] = fit->inner ? fit->table[w] : 0;
    fit->wire[words] = *moved;
    GLC_TRY(glc_group_sum(fit->base.points->ctx, fit->wire, words + 1));
    *moved = fit->wire[words];
    for (size_t first = 0; first < words; first += fit->form.words) {
        uint64_t carry = 0;
        for (size_t w = first; w < first + fit->form.words; w++, carry >>= 32)
            fit->table[w] = (uint32_t)(carry += fit->wire[w]);
    }
    count_time(fit, begun);
    return GLC_OK;
}

static glc_status assign(glc_fit *base, glc_assignment *outcome) {
    rank_fit *fit = (rank_fit *)base;
    *outcome = (glc_assignment){0};
    if (fit->inner) GLC_TRY(inner_ops(fit)->assign(fit->inner, outcome));
    GLC_TRY(join_sums(fit, &outcome->moved));
    outcome->empty = glc_sums_count_empty(fit->form, base->k, base->points->rows->d, fit->table);
    return GLC_OK;
}

static glc_status set_labels(glc_fit *base, const int32_t *labels) {
    rank_fit *fit = (rank_fit *)base;
    if (fit->inner) GLC_TRY(inner_ops(fit)->set_labels(fit->inner, labels));
    return join_sums(fit, &(uint64_t){0});
}

static glc_status update(glc_fit *base, bool *changed) {
    rank_fit *fit = (rank_fit *)base;
    const double begun = glc_now();
    GLC_TRY(glc_sums_update(base->points->ctx, base->points->rows, fit->form, base->k, fit->table,
                            fit->centers, changed));
    if (fit->inner) GLC_TRY(inner_ops(fit)->set_centers(fit->inner, fit->centers));
    count_time(fit, begun);
    return GLC_OK;
}

static glc_status measure(glc_fit *base, glc_exact *inertia, float *dist2) {
    const rank_fit *fit = (rank_fit *)base;
    *inertia = (glc_exact){{0}};
    if (fit->inner) GLC_TRY(inner_ops(fit)->measure(fit->inner, inertia, dist2));
    return glc_group_sum_exact(base->points->ctx, inertia, 1);
}

static glc_status read_sums(glc_fit *base, double *sums) {
    const rank_fit *fit = (rank_fit *)base;
    glc_sums_round(fit->form, glc_fit_sum_count(base), fit->table, sums);
    return GLC_OK;
}

static glc_status read_exact_sums(glc_fit *base, glc_sum_form form, uint32_t *table) {
    const rank_fit *fit = (rank_fit *)base;
    for (size_t i = 0; i < glc_fit_sum_count(base); i++) {
        const glc_exact sum = glc_sum_value(fit->form, fit->table + i * fit->form.words);
        glc_sum_store(form, &sum, table + i * form.words);
    }
    return GLC_OK;
}

static glc_status set_centers(glc_fit *base, const float *centers) {
    const rank_fit *fit = (rank_fit *)base;
    memcpy(fit->centers, centers, glc_fit_center_bytes(base));
    return fit->inner ? inner_ops(fit)->set_centers(fit->inner, centers) : GLC_OK;
}

static glc_status read_centers(glc_fit *base, float *centers) {
    memcpy(centers, ((rank_fit *)base)->centers, glc_fit_center_bytes(base));
    return GLC_OK;
}

static glc_status read_labels(glc_fit *base, int32_t *labels) {
    const rank_fit *fit = (rank_fit *)base;
    return fit->inner ? inner_ops(fit)->read_labels(fit->inner, labels) : GLC_OK;
}

static const glc_fit_ops fit_ops = {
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

static glc_status nearest(glc_points *points, const float *centers, size_t k, int32_t *labels) {
    glc_points *inner = glc_as_rank_points(points)->inner;
    return inner ? inner->engine->nearest(inner, centers, k, labels) : GLC_OK;
}

static void release(glc_points *points) {
    glc_points *inner = glc_as_rank_points(points)->inner;
    if (inner) inner->engine->release(inner);
    free(points);
}

const glc_engine_ops glc_ranks_engine = {
    .name = "ranks",
    .release = release,
    .nearest = nearest,
    .fit = &fit_ops,
    .soft = &glc_ranks_soft_ops,
};

glc_status glc_rank_points_open(glc_context *ctx, const glc_engine_ops *engine,
                                const glc_rows *rows, glc_split split, size_t k, glc_points **out) {
    *out = NULL;
    glc_rank_points *points = glc_alloc(ctx, 1, sizeof *points);
    if (!points) return GLC_ERR_MEMORY;
    *points = (glc_rank_points){{&glc_ranks_engine, ctx, rows}, .split = split};
    const glc_status status =
        rows->n > 0 ? glc_blocks_open(ctx, engine, rows, k, &points->inner) : glc_engine_enter(ctx);
    if (status == GLC_OK)
        *out = &points->base;
    else
        free(points);
    return status;
}
