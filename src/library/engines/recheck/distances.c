/* Rechecks of distances. */
#include "library/engines/distances.h"
#include "library/core/distance/rule.h"
#include "library/engines/recheck/recheck.h"

static bool all_rows_due(glc_recheck *r, size_t centers) {
    return glc_recheck_due(r, (double)r->rows->n * (double)centers * glc_distance_steps(r->rows),
                           0);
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
    GLC_TRY(points->engine->unchecked->distances->reach(points, run, weights, count, reach));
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
    GLC_TRY(points->engine->unchecked->distances->half_matrix(points, half));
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
