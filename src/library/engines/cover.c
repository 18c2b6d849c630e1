/* What every engine's cover shares: the centers, and the triangle inequality (Zhao et al. 2013).
 *
 * Let t be the exact value of dist2. It is a true distance, or a multiple of one's square, as 1 -
 * cos is of the chord's; let f be 2 or 4 accordingly. If a owns x, and t(c, a) >= f T for some T >=
 * t(x, a), then t(x, c) >= T. The rule errs by at most r t + e, so T = (D + e) / (1 - r) will do,
 * and then dist2(x, c) >= D: the row stays with its owner. That is so whenever
 *
 *     D <= (dist2(c, a) - e) (1 - 2 r) / f - e. */
#include "library/engines/cover.h"

#include "library/core/distance/rule.h"
#include "library/engines/other.h"

#include <stdlib.h>
#include <string.h>

glc_status glc_cover_create(glc_points *points, size_t most, glc_cover **out) {
    const glc_cover_ops *ops = points->rows->metric == GLC_METRIC_RMSD
                                   ? &glc_host_cover_ops
                                   : points->engine->other->cover;
    *out = NULL;
    GLC_TRY(ops->create(points, most, out));
    (*out)->extent = ldexp(1, points->rows->x_range.high);
    (*out)->limits = glc_alloc(points->ctx, most, sizeof(float));
    return (*out)->limits ? GLC_OK : GLC_ERR_MEMORY;
}

void glc_cover_destroy(glc_cover *cover) {
    if (!cover) return;
    free(cover->centers);
    free(cover->limits);
    cover->ops->destroy(cover);
}

/* A term meets at most ceil(d / 4) + 4 roundings; two more pay for those of the limit. */
static double relative_error(const glc_rows *rows) {
    return (double)(glc_groups(rows) + 6) * 0x1p-24;
}

static double absolute_error(const glc_cover *cover) {
    const glc_rows *rows = cover->points->rows;
    if (glc_metric_is_angular(rows->metric)) return 2 * relative_error(rows);
    return rows->metric == GLC_METRIC_RMSD ? GLC_RMSD_ERROR * 6 * cover->extent * cover->extent : 0;
}

static void set_limits(const glc_cover *cover, const float *center) {
    const glc_context *ctx = cover->points->ctx;
    const glc_rows *rows = cover->points->rows;
    /* Limits cost a dense distance for each center, which few or sparse rows would not repay. */
    if (!glc_may_prune(ctx) || glc_is_sparse(rows) || cover->taken > rows->n) {
        for (size_t a = 0; a < cover->taken; a++) cover->limits[a] = 0;
        return;
    }
    const bool squared = glc_metric_is_squared(rows->metric) || glc_metric_is_angular(rows->metric);
    const double factor = (1 - 2 * relative_error(rows)) / (squared ? 4 : 2);
    const double error = absolute_error(cover);
#pragma omp parallel for num_threads(glc_threads_for(ctx, 4 * cover->taken * rows->d))
    for (size_t a = 0; a < cover->taken; a++) {
        const float dist2 =
            glc_distance(rows->metric, cover->centers + a * rows->d, center, rows->d);
        const double limit = (dist2 - error) * factor - error;
        cover->limits[a] = limit > FLT_MIN ? (float)limit : 0;
    }
}

static glc_status store_center(glc_cover *cover, const float *center) {
    const size_t d = cover->points->rows->d;
    if (cover->taken == cover->capacity) {
        const size_t capacity = glc_max(8, 2 * cover->capacity);
        float *centers =
            glc_realloc(cover->points->ctx, cover->centers, capacity * d, sizeof *centers);
        if (!centers) return GLC_ERR_MEMORY;
        cover->centers = centers;
        cover->capacity = capacity;
    }
    memcpy(cover->centers + cover->taken * d, center, d * sizeof *center);
    for (size_t j = 0; j < d; j++)
        if (fabsf(center[j]) > cover->extent) cover->extent = fabsf(center[j]);
    return GLC_OK;
}

glc_status glc_cover_take(glc_cover *cover, const float *center, glc_farthest *farthest) {
    GLC_TRY(store_center(cover, center));
    set_limits(cover, center);
    GLC_TRY(cover->ops->take(cover, center, farthest));
    cover->taken++;
    return GLC_OK;
}

glc_status glc_cover_nearest(glc_points *points, const float *centers, size_t k, int32_t *labels) {
    glc_cover *cover = NULL;
    glc_farthest farthest;
    glc_status status = glc_cover_create(points, k, &cover);
    for (size_t c = 0; c < k && status == GLC_OK; c++)
        status = glc_cover_take(cover, centers + c * points->rows->d, &farthest);
    if (status == GLC_OK) status = cover->ops->read(cover, labels, NULL);
    glc_cover_destroy(cover);
    return status;
}
