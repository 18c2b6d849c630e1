/* Rechecks of the questions that make no object. */
#include "library/core/distance/rule.h"
#include "library/engines/neighbors.h"
#include "library/engines/recheck/recheck.h"

float glc_least_distance(const glc_rows *rows, size_t i, const float *centers, size_t k) {
    float least = INFINITY;
    for (size_t c = 0; c < k; c++) {
        const float dist2 = glc_row_distance(rows, i, centers + c * rows->d);
        least = dist2 < least ? dist2 : least;
    }
    return least;
}

/* `barred` is a center that does not compete, or k. */
static bool is_nearest(const glc_recheck *r, size_t i, const float *centers, size_t k,
                       size_t barred, int32_t label) {
    const glc_rows *rows = r->rows;
    if ((size_t)label >= k || (size_t)label == barred) return false;
    float least = glc_least_distance(rows, i, centers, barred);
    if (barred < k)
        least = fminf(
            least, glc_least_distance(rows, i, centers + (barred + 1) * rows->d, k - barred - 1));
    return glc_recheck_at_most(r, glc_row_distance(rows, i, centers + (size_t)label * rows->d),
                               least);
}

static glc_status judge_labels(glc_recheck *r, const float *centers, size_t k,
                               const int32_t *barred, const int32_t *labels) {
    const glc_sample sample = glc_recheck_sample(r, r->rows->n, GLC_LEAST_SAMPLE,
                                                 (double)k * glc_distance_steps(r->rows));
    size_t wrong = 0;
#pragma omp parallel for num_threads(sample.threads) reduction(+ : wrong)
    for (size_t s = 0; s < sample.count; s++) {
        const size_t i = glc_sample_at(&sample, s);
        wrong += !is_nearest(r, i, centers, k, barred ? (size_t)barred[i] : k, labels[i]);
    }
    return glc_recheck_judge(r, wrong, sample.count, "labels");
}

glc_status glc_recheck_labels(glc_recheck *r, const glc_points *points, const float *centers,
                              size_t k, const int32_t *labels) {
    glc_recheck_allow_depth(r, points, centers, k);
    return judge_labels(r, centers, k, NULL, labels);
}

static bool all_rows_due(glc_recheck *r, size_t centers) {
    return glc_recheck_due(r, (double)r->rows->n * (double)centers * glc_distance_steps(r->rows),
                           0);
}

glc_status glc_rechecked_nearest(glc_points *points, const float *centers, size_t k,
                                 int32_t *labels) {
    glc_recheck r = glc_recheck_begin(points->ctx, points->rows, GLC_ANSWER_FINAL_LABELS);
    GLC_TRY(points->engine->unchecked->nearest(points, centers, k, labels));
    return all_rows_due(&r, k) ? glc_recheck_labels(&r, points, centers, k, labels) : GLC_OK;
}

glc_status glc_rechecked_runners_up(glc_points *points, const glc_contest *contest,
                                    int32_t *seconds) {
    glc_recheck r = glc_recheck_begin(points->ctx, points->rows, GLC_ANSWER_RUNNERS_UP);
    GLC_TRY(points->engine->unchecked->neighbors->runners_up(points, contest, seconds));
    if (!all_rows_due(&r, contest->k)) return GLC_OK;
    glc_recheck_allow_depth(&r, points, contest->centers, contest->k);
    return judge_labels(&r, contest->centers, contest->k, contest->winners, seconds);
}

glc_status glc_rechecked_closest_row(const glc_engine_ops *engine, glc_context *ctx,
                                     const glc_rows *rows, const float *x, int32_t *row) {
    const glc_rows one = {.x = x, .n = 1, .d = rows->d, .stride = rows->d};
    glc_recheck r = glc_recheck_begin(ctx, &one, GLC_ANSWER_NEIGHBORS);
    GLC_TRY(engine->neighbors->closest_row(ctx, rows, x, row));
    if (!all_rows_due(&r, rows->n)) return GLC_OK;
    /* The points are gone. Their box lies within twice the farthest row's reach in each column. */
    for (size_t i = 0; ctx->options.profile == GLC_PROFILE_2007 && i < rows->n; i++)
        r.absolute =
            fmax(r.absolute, 0x1p-20 * (double)rows->d * glc_dist2(glc_row(rows, i), x, rows->d));
    return judge_labels(&r, rows->x, rows->n, NULL, row);
}
