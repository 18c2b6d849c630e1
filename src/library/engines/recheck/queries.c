/* Rechecks of the questions that make no object. */
#include "library/core/distance/rule.h"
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
    GLC_TRY(points->engine->unchecked->runners_up(points, contest, seconds));
    if (!all_rows_due(&r, contest->k)) return GLC_OK;
    glc_recheck_allow_depth(&r, points, contest->centers, contest->k);
    return judge_labels(&r, contest->centers, contest->k, contest->winners, seconds);
}

glc_status glc_rechecked_closest_row(const glc_engine_ops *engine, glc_context *ctx,
                                     const glc_rows *rows, const float *x, int32_t *row) {
    const glc_rows one = {.x = x, .n = 1, .d = rows->d, .stride = rows->d};
    glc_recheck r = glc_recheck_begin(ctx, &one, GLC_ANSWER_NEIGHBORS);
    GLC_TRY(engine->closest_row(ctx, rows, x, row));
    if (!all_rows_due(&r, rows->n)) return GLC_OK;
    /* The points are gone. Their box lies within twice the farthest row's reach in each column. */
    for (size_t i = 0; ctx->options.profile == GLC_PROFILE_2007 && i < rows->n; i++)
        r.absolute =
            fmax(r.absolute, 0x1p-20 * (double)rows->d * glc_dist2(glc_row(rows, i), x, rows->d));
    return judge_labels(&r, rows->x, rows->n, NULL, row);
}

static bool reaches(const glc_recheck *r, size_t i, const float *run, const float *weights,
                    size_t count, const glc_reach *reach) {
    const glc_rows *rows = r->rows;
    double least = INFINITY;
    double greatest = 0;
    double low_sum = 0;
    double high_sum = 0;
    for (size_t c = 0; c < count; c++) {
        const double dist2 = glc_row_distance(rows, i, run + c * rows->d);
        const double error = glc_recheck_error(r, dist2);
        least = fmin(least, dist2);
        greatest = fmax(greatest, dist2);
        low_sum += weights[c] * glc_rule_length(rows->metric, fmax(0, dist2 - error));
        high_sum += weights[c] * glc_rule_length(rows->metric, dist2 + error);
    }
    const double rounding = (double)(count + 4) * 0x1p-23 * high_sum;
    return glc_recheck_same(r, reach->least[i], least) &&
           glc_recheck_same(r, reach->greatest[i], greatest) &&
           reach->sum[i] >= low_sum - rounding && reach->sum[i] <= high_sum + rounding;
}

glc_status glc_rechecked_reach(glc_points *points, const float *run, const float *weights,
                               size_t count, const glc_reach *reach) {
    enum { ROOTS = 3 }; /* make a distance take as long as this many */
    glc_recheck r = glc_recheck_begin(points->ctx, points->rows, GLC_ANSWER_DISTANCES);
    GLC_TRY(points->engine->unchecked->reach(points, run, weights, count, reach));
    if (!all_rows_due(&r, ROOTS * count)) return GLC_OK;
    glc_recheck_allow_depth(&r, points, run, count);
    const glc_sample sample = glc_recheck_sample(
        &r, r.rows->n, GLC_LEAST_SAMPLE, ROOTS * (double)count * glc_distance_steps(r.rows));
    size_t wrong = 0;
#pragma omp parallel for num_threads(sample.threads) reduction(+ : wrong)
    for (size_t s = 0; s < sample.count; s++)
        wrong += !reaches(&r, glc_sample_at(&sample, s), run, weights, count, reach);
    return glc_recheck_judge(&r, wrong, sample.count, "rows' distances");
}

glc_status glc_rechecked_half_matrix(glc_points *points, float *half) {
    const glc_rows *rows = points->rows;
    glc_recheck r = glc_recheck_begin(points->ctx, rows, GLC_ANSWER_DISTANCES);
    GLC_TRY(points->engine->unchecked->half_matrix(points, half));
    if (!all_rows_due(&r, rows->n)) return GLC_OK;
    const glc_sample sample = glc_recheck_sample(&r, glc_half_line(rows->n), GLC_LEAST_SAMPLE,
                                                 2 * glc_distance_steps(rows));
    size_t wrong = 0;
    for (size_t s = 0, i = 1; s < sample.count; s++) {
        const size_t pair = glc_sample_at(&sample, s);
        while (glc_half_line(i + 1) <= pair) i++;
        const float *other = glc_row(rows, pair - glc_half_line(i));
        wrong += !glc_recheck_same(&r, half[pair], glc_row_distance(rows, i, other));
    }
    return glc_recheck_judge(&r, wrong, sample.count, "distances");
}
