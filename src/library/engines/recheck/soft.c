/* The recheck of soft sums. No sample of the rows can check a sum over all of them, but a GPU sums
 * runs of rows apart. The host repeats one such run, so the GPU does nothing extra. */
#include "library/engines/soft.h"
#include "library/engines/recheck/recheck.h"
#include "library/engines/shared/gpu_soft.h"

#include <stdlib.h>

/* Of a total, and of a membership. Engines add in other orders, and their powers differ. */
static const double sum_error = 1e-3, membership_error = 0.05;

/* What a whitener adds to the error when its columns cancel. */
static double cancellation(const glc_soft_plan *plan, const glc_components *components) {
    if (!components || plan->whiteners != GLC_FORM_FULL) return 0;
    const size_t d = plan->d;
    double worst = 0;
    for (const float *w = components->whiteners; w < components->whiteners + plan->k * d * d;
         w += d * d)
        for (size_t i = 1; i < d; i++)
            for (size_t j = 0; j < i; j++)
                worst = fmax(worst, fabs((double)w[i * d + j] / w[j * d + j]));
    return 0x1p-22 * (double)d * worst;
}

/* The host's sums beside the GPU's. */
typedef struct comparison {
    const glc_soft_plan *plan;
    const double *own, *claimed;
    double rounding;
} comparison;

/* One sum, added over all components. */
typedef struct column {
    double own, claimed, apart;
} column;

static column compare_sum(const comparison *sums, size_t s) {
    column total = {0};
    for (size_t c = 0; c < sums->plan->k; c++, s += glc_sum_count(sums->plan)) {
        total.own += sums->own[s];
        total.claimed += sums->claimed[s];
        total.apart += fabs(sums->claimed[s] - sums->own[s]);
    }
    return total;
}

/* An offset errs in proportion to the shares, and to how far rows lie from the means. */
static bool fuzzy_sums_agree(const comparison *sums, const glc_rows *rows, const float *means) {
    const glc_soft_plan *plan = sums->plan;
    const column weight = compare_sum(sums, GLC_SUM_WEIGHT);
    const double rounding = fmax(sums->rounding, 0x1p-18) * (plan->m + 1 / (plan->m - 1));
    const double error = (sum_error + rounding) * weight.own + 0x1p-60;
    bool agrees = weight.apart <= error && (weight.claimed > 0 || weight.own < 0x1p-60);
    for (size_t j = 0; j < plan->d; j++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t i = 0; i < rows->n + plan->k; i++) {
            const float x = i < rows->n ? glc_row(rows, i)[j] : means[(i - rows->n) * plan->d + j];
            low = x < low ? x : low;
            high = x > high ? x : high;
        }
        agrees &=
            compare_sum(sums, GLC_SUM_FIRST + j).apart <= error * ((double)high - low) + 0x1p-100;
    }
    return agrees;
}

/* In a hard pass a near tie moves whole rows, so only the totals over all components must agree. */
static bool gaussian_sums_agree(const comparison *sums, bool hard) {
    const size_t d = sums->plan->d;
    const column weight = compare_sum(sums, GLC_SUM_WEIGHT);
    const column likelihood = compare_sum(sums, GLC_SUM_LIKELIHOOD);
    double size = weight.own;
    double apart = weight.apart;
    for (size_t j = 0; j < d; j++) {
        const size_t line = 1 + (sums->plan->second_moments == GLC_FORM_FULL ? j : 0);
        const column square = compare_sum(sums, GLC_SUM_FIRST + line * glc_sum_line(d) + j);
        size += square.own / (double)d;
        apart += (compare_sum(sums, GLC_SUM_FIRST + j).apart + square.apart) / (double)d;
    }
    const double error = sum_error + sums->rounding;
    return fabs(weight.claimed - weight.own) <= sum_error * weight.own &&
           fabs(likelihood.claimed - likelihood.own) <=
               error * (fabs(likelihood.own) + (double)d * size) &&
           (hard || apart <= error * size);
}

static size_t count_wrong_rows(const glc_soft_query *query, const glc_partial_sums *run, size_t k,
                               const float *own, double error) {
    size_t wrong = 0;
    for (size_t i = run->first; i < run->first + run->count; i++, own += k) {
        const size_t label = query->labels ? (size_t)query->labels[i] : 0;
        bool agrees = label < k;
        for (size_t c = 0; c < k && agrees; c++)
            agrees =
                (!query->labels || own[c] <= own[label] + error) &&
                (!query->memberships || fabsf(query->memberships[i * k + c] - own[c]) <= error);
        wrong += !agrees;
    }
    return wrong;
}

/* `own` is the same query, with outputs for the host. */
static glc_status check_run(glc_recheck *r, const glc_soft_plan *plan, const glc_soft_query *query,
                            const glc_partial_sums *run, const glc_soft_query *own) {
    glc_rows rows = *r->rows;
    rows.x = glc_row(&rows, run->first);
    rows.weights = rows.weights ? rows.weights + run->first : NULL;
    rows.n = run->count;
    GLC_TRY(glc_soft_run_on_host(r->ctx, &rows, plan, own, NULL));
    const comparison sums = {
        plan, own->sums, run->sums,
        fmax(cancellation(plan, query->components), cancellation(plan, query->basis))};
    if (own->memberships) {
        const size_t wrong = count_wrong_rows(query, run, plan->k, own->memberships,
                                              membership_error + 16 * sums.rounding);
        GLC_TRY(glc_recheck_judge(r, wrong, rows.n, "rows' components"));
    }
    if (!own->sums) return GLC_OK;
    const bool agrees = glc_is_fuzzy(plan) ? fuzzy_sums_agree(&sums, &rows, own->components->means)
                                           : gaussian_sums_agree(&sums, query->hard);
    return glc_recheck_judge(r, !agrees, 1, "tables of sums");
}

/* `scratch` is two tables of zeros. */
static glc_status run_and_check(glc_soft *soft, const glc_soft_query *query, double *scratch) {
    const glc_soft_plan *plan = &soft->plan;
    const size_t n = soft->points->rows->n;
    const size_t count = plan->k * glc_sum_count(plan);
    glc_recheck r = glc_recheck_begin(soft->points->ctx, soft->points->rows, "soft sums");
    /* A row at random: no budget pays for two at this price. */
    const glc_sample one = glc_recheck_sample(&r, n, 1, 0x1p40);
    glc_partial_sums run = {.row = glc_sample_at(&one, 0)};
    run.sums = scratch + count;
    glc_soft_query asked = *query;
    asked.partial = &run;
    GLC_TRY(soft->points->engine->unchecked->soft->run(soft, &asked));
    if (!glc_recheck_due(&r, (double)n * (double)(count + 12 * plan->k), 0)) return GLC_OK;
    if (r.whole) run = (glc_partial_sums){.count = n, .sums = query->sums};

    glc_soft_query own = {query->components, query->basis, query->hard,
                          .sums = query->sums ? scratch : NULL};
    if (query->labels || query->memberships) {
        own.memberships = glc_alloc(r.ctx, run.count, plan->k * sizeof *own.memberships);
        if (!own.memberships) return GLC_ERR_MEMORY;
    }
    const glc_status status = check_run(&r, plan, query, &run, &own);
    free(own.memberships);
    return status;
}

static glc_status run(glc_soft *soft, const glc_soft_query *query) {
    const size_t count = soft->plan.k * glc_sum_count(&soft->plan);
    double *scratch = glc_alloc(soft->points->ctx, 2 * count, sizeof *scratch);
    const glc_status status = scratch ? run_and_check(soft, query, scratch) : GLC_ERR_MEMORY;
    free(scratch);
    return status;
}

static glc_status create(glc_points *points, const glc_soft_plan *plan, glc_soft **out) {
    return points->engine->unchecked->soft->create(points, plan, out);
}

static void destroy(glc_soft *soft) {
    if (soft) soft->points->engine->unchecked->soft->destroy(soft);
}

const glc_soft_ops glc_rechecked_soft_ops = {create, destroy, run, glc_gpu_soft_most_rows};
