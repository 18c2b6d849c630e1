#include "library/methods/kmeans/relocate.h"

#include "library/core/store.h"
#include "library/engines/ranks/ranks.h"

#include <stdlib.h>
#include <string.h>

typedef struct far_row {
    size_t row;
    float dist2; /* 0: no row */
    int32_t label;
} far_row;

typedef struct workspace {
    int32_t *labels;
    float *dist2;
    uint64_t *members; /* each cluster's rows of positive weight */
    far_row *far;      /* room for 2 k */
} workspace;

static int farthest_first(const void *left, const void *right) {
    const far_row *a = left;
    const far_row *b = right;
    if (a->dist2 != b->dist2) return a->dist2 > b->dist2 ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

/* Sorts the k farthest rows into `far`. They are enough: each cluster either takes one, or keeps
 * one back as its last. */
static size_t find_far_rows(const glc_rows *rows, const float *dist2, size_t k, far_row *far) {
    size_t count = 0;
    float threshold = 0;
    for (size_t i = 0; i < rows->n; i++) {
        if (dist2[i] <= threshold || glc_weight(rows, i) == 0) continue;
        far[count++] = (far_row){i, dist2[i], 0};
        if (count < 2 * k) continue;
        qsort(far, count, sizeof *far, farthest_first);
        count = k;
        threshold = far[k - 1].dist2;
    }
    qsort(far, count, sizeof *far, farthest_first);
    return glc_min(count, k);
}

/* The k farthest rows of all ranks, numbered among all. */
static glc_status find_far_rows_anywhere(const glc_fit *fit, const workspace *w) {
    glc_context *ctx = fit->points->ctx;
    const size_t count = find_far_rows(fit->points->rows, w->dist2, fit->k, w->far);
    for (size_t i = 0; i < count; i++) {
        w->far[i].label = w->labels[w->far[i].row];
        w->far[i].row += glc_points_split(fit->points).first;
    }
    void *all = NULL;
    const glc_status status = glc_group_gather(ctx, w->far, fit->k * sizeof *w->far, &all);
    if (status == GLC_OK) {
        qsort(all, glc_rank_count(ctx) * fit->k, sizeof *w->far, farthest_first);
        memcpy(w->far, all, fit->k * sizeof *w->far);
    }
    free(all);
    return status;
}

static glc_status relocate(glc_fit *fit, const workspace *w, uint64_t *moved) {
    const glc_fit_ops *ops = fit->points->engine->fit;
    const glc_rows *rows = fit->points->rows;
    glc_exact inertia;
    GLC_TRY(ops->measure(fit, &inertia, w->dist2));
    GLC_TRY(ops->read_labels(fit, w->labels));
    for (size_t i = 0; i < rows->n; i++) w->members[w->labels[i]] += glc_weight(rows, i) > 0;

    GLC_TRY(glc_group_sum(fit->points->ctx, w->members, fit->k));
    GLC_TRY(find_far_rows_anywhere(fit, w));
    const glc_split split = glc_points_split(fit->points);
    size_t count = 0;
    size_t empty = 0;
    for (size_t i = 0; i < fit->k && w->far[i].dist2 > 0; i++) {
        while (empty < fit->k && w->members[empty] > 0) empty++;
        if (empty == fit->k) break;
        uint64_t *donor = &w->members[w->far[i].label];
        if (*donor == 1) continue;
        --*donor;
        w->members[empty] = 1;
        if (glc_split_owns(&split, w->far[i].row))
            w->labels[w->far[i].row - split.first] = (int32_t)empty;
        count++;
    }
    *moved += count;
    return count ? ops->set_labels(fit, w->labels) : GLC_OK;
}

glc_status glc_relocate_empty_clusters(glc_fit *fit, uint64_t *moved) {
    glc_context *ctx = fit->points->ctx;
    const size_t n = fit->points->rows->n;
    const workspace w = {.labels = glc_store_alloc(ctx, n, sizeof *w.labels),
                         .dist2 = glc_store_alloc(ctx, n, sizeof *w.dist2),
                         .members = glc_alloc(ctx, fit->k, sizeof *w.members),
                         .far = glc_alloc(ctx, 2 * fit->k, sizeof *w.far)};
    const bool allocated = w.labels && w.dist2 && w.members && w.far;
    const glc_status status = allocated ? relocate(fit, &w, moved) : GLC_ERR_MEMORY;
    glc_store_free(w.labels);
    glc_store_free(w.dist2);
    free(w.members);
    free(w.far);
    return status;
}
