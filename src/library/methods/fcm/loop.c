/* Bezdek's alternation, which lowers the sum of weight_i u(i, j)^m dist2(i, j): memberships from
 * the centers, and centers as the means under the shares, weight x u^m.
 *
 * Gustafson and Kessel (1979) also take each cluster's covariance F under those shares, and measure
 * by det(F)^(1/d) F^-1 = W'W. We start them round, and raise F's diagonal a little, so that a flat
 * cluster keeps a finite shape. Columns that are constant in the data take no part in a shape. */
#include "library/methods/fcm/loop.h"

#include "library/core/distance/rule.h"
#include "library/core/distance/sphere.h"
#include "library/core/math/cholesky.h"
#include "library/models/checkpoint/journal.h"

#include <stdlib.h>

/* Added to F's diagonal: shares of itself, and of the column's variance over all rows. */
static const double own_ridge = 1e-5, column_ridge = 1e-8;

typedef struct loop {
    glc_data *data;
    glc_fcm_run *run;
    double *means;                /* the engine's sums, each over its cluster's weight */
    double *covariances, *factor; /* k, and one, of d x d */
    float *mean;                  /* d */
} loop;

glc_soft_plan glc_fcm_plan(size_t d, size_t k, const glc_fcm_options *options) {
    return (glc_soft_plan){
        k, d, options->fuzzifier,
        options->distance == GLC_FCM_DISTANCE_EUCLIDEAN ? GLC_FORM_NONE : GLC_FORM_FULL,
        options->distance == GLC_FCM_DISTANCE_GUSTAFSON_KESSEL ? GLC_FORM_FULL : GLC_FORM_NONE};
}

glc_status glc_fcm_run_create(glc_data *data, size_t k, const glc_fcm_options *options,
                              glc_fcm_run *run) {
    const size_t d = data->rows.d;
    *run = (glc_fcm_run){.plan = glc_fcm_plan(d, k, options)};
    float *means = glc_alloc(data->ctx, k * (d + glc_whitener_size(&run->plan)), sizeof *means);
    if (means) run->clusters = (glc_components){means, means + k * d, NULL};
    return means ? GLC_OK : GLC_ERR_MEMORY;
}

static bool varies(const loop *l, size_t column) {
    return l->data->moments[column].variance > 0;
}

/* Returns the squared shift. */
static double move_center(const loop *l, const double *offset, float *center) {
    const size_t d = l->data->rows.d;
    for (size_t a = 0; a < d; a++)
        l->mean[a] = glc_working_float(fmax(-GLC_HUGE, fmin(center[a] + offset[a], GLC_HUGE)));
    if (glc_metric_is_angular(l->data->rows.metric) && !glc_normalize_floats(l->mean, d, l->mean))
        return 0;
    double shift = 0;
    for (size_t a = 0; a < d; a++) {
        shift += ((double)l->mean[a] - center[a]) * ((double)l->mean[a] - center[a]);
        center[a] = l->mean[a];
    }
    return shift;
}

/* Sets the lower triangle of F, about the new center. Returns its squared change, in units of the
 * columns' variances. */
static double update_covariance(const loop *l, const double *means, double *covariance) {
    const size_t d = l->data->rows.d;
    const glc_moments *columns = l->data->moments;
    double change = 0;
    for (size_t a = 0; a < d; a++)
        for (size_t b = 0; b <= a; b++) {
            if (!varies(l, a) || !varies(l, b)) continue;
            const double value = means[(1 + a) * glc_sum_line(d) + b] - means[a] * means[b];
            const double step = value - covariance[a * d + b];
            change += step / columns[a].variance * step / columns[b].variance;
            covariance[a * d + b] = value;
        }
    return change;
}

static bool factorize(const loop *l, const double *covariance, double boost) {
    const size_t d = l->data->rows.d;
    memcpy(l->factor, covariance, d * d * sizeof *covariance);
    for (size_t a = 0; a < d; a++) {
        double *entry = &l->factor[a * d + a];
        const double ridge = own_ridge * fabs(*entry) + column_ridge * l->data->moments[a].variance;
        *entry = varies(l, a) ? *entry + boost * ridge : 1;
    }
    return glc_cholesky(l->factor, d);
}

static void set_shape(const loop *l, const double *covariance, float *whitener) {
    const size_t d = l->data->rows.d;
    /* Rounding can leave F indefinite; being finite, it yields to a large enough ridge. */
    double boost = 1;
    while (!factorize(l, covariance, boost)) boost *= 10;
    double log_volume = 0;
    size_t varying = 0;
    for (size_t a = 0; a < d; a++) {
        log_volume += log(l->factor[a * d + a]);
        varying += varies(l, a);
    }
    const double scale = exp(log_volume / (double)glc_max(varying, 1));
    glc_invert_lower(l->factor, d);
    for (size_t a = 0; a < d; a++)
        for (size_t b = 0; b <= a; b++)
            whitener[a * d + b] = varies(l, a) ? (float)(scale * l->factor[a * d + b]) : 0;
}

/* The means of a cluster without any share are 0. */
static glc_status average(const loop *l, glc_soft *soft, const glc_components *clusters) {
    const size_t count = glc_sum_count(&soft->plan);
    memset(l->means, 0, soft->plan.k * count * sizeof *l->means);
    GLC_TRY(glc_soft_run(soft, &(glc_soft_query){clusters, .sums = l->means}));
    for (double *sums = l->means; sums < l->means + soft->plan.k * count; sums += count)
        for (size_t s = GLC_SUM_FIRST; s < count; s++) {
            sums[s] = sums[GLC_SUM_WEIGHT] > 0 ? sums[s] / sums[GLC_SUM_WEIGHT] : 0;
            if (!isfinite(sums[s]))
                return glc_fail(l->data->ctx, GLC_ERR_DATA,
                                "the fuzzy sums overflow float32; try `GLC_SCALE_ZSCORE`");
        }
    return GLC_OK;
}

/* A lone cluster has every row in full. Its first step finds their mean, so that the second finds
 * their covariance without cancellation. */
static glc_status shape_like_all_rows(const loop *l) {
    const size_t d = l->run->plan.d;
    float center[GLC_MAX_FCM_SHAPED_COLUMNS];
    memcpy(center, l->run->clusters.means, d * sizeof *center);
    const glc_soft_plan plan = {1, d, 2, .second_moments = GLC_FORM_FULL};
    glc_soft *lone = NULL;
    glc_status status = glc_soft_create(l->data->points, &plan, &lone);
    for (int step = 0; step < 2 && status == GLC_OK; step++) {
        status = average(l, lone, &(glc_components){.means = center});
        if (status == GLC_OK) (void)move_center(l, l->means + GLC_SUM_FIRST, center);
    }
    glc_soft_destroy(lone);
    GLC_TRY(status);
    (void)update_covariance(l, l->means + GLC_SUM_FIRST, l->covariances);
    float *first = l->run->clusters.whiteners;
    set_shape(l, l->covariances, first);
    for (size_t c = 1; c < l->run->plan.k; c++)
        memcpy(first + c * d * d, first, d * d * sizeof *first);
    return GLC_OK;
}

static glc_status begin(const loop *l, const glc_start *start) {
    const glc_soft_plan *plan = &l->run->plan;
    memcpy(l->run->clusters.means, start->centers, plan->k * plan->d * sizeof(float));
    for (size_t line = 0; plan->whiteners && line < plan->k * plan->d; line++)
        l->run->clusters.whiteners[line * plan->d + line % plan->d] = 1;
    return plan->whiteners && !plan->second_moments ? shape_like_all_rows(l) : GLC_OK;
}

void glc_fcm_transfer_clusters(glc_tape tape, const glc_fcm_run *run) {
    const size_t d = run->plan.d;
    for (size_t c = 0; c < run->plan.k; c++) {
        glc_tape_centers(tape, run->clusters.means + c * d, d);
        for (size_t a = 0; run->plan.whiteners && a < d; a++)
            glc_tape_floats(tape, run->clusters.whiteners + (c * d + a) * d, a + 1);
    }
}

static void transfer_loop(glc_tape tape, void *state) {
    const loop *l = state;
    const size_t d = l->run->plan.d;
    glc_tape_count(tape, &l->run->iterations, 1, UINT32_MAX);
    glc_tape_flag(tape, &l->run->converged);
    glc_fcm_transfer_clusters(tape, l->run);
    for (size_t line = 0; l->run->plan.second_moments && line < l->run->plan.k * d; line++)
        for (size_t b = 0; b <= line % d; b++)
            if (varies(l, line % d) && varies(l, b))
                glc_tape_doubles(tape, &l->covariances[line * d + b], 1);
}

static glc_status begin_or_resume(loop *l, const glc_start *start) {
    GLC_TRY(
        glc_journal_enter(l->data->ctx, (glc_part){GLC_PART_ALTERNATION, l, transfer_loop, NULL}));
    return l->run->iterations > 0 ? GLC_OK : begin(l, start);
}

static glc_status alternate(const loop *l, glc_soft *soft, const glc_fcm_options *options,
                            double variance) {
    glc_fcm_run *run = l->run;
    const glc_soft_plan *plan = &run->plan;
    while (!run->converged && run->iterations < options->max_iter) {
        GLC_TRY(average(l, soft, &run->clusters));
        double shift = 0;
        double reshaping = 0;
        for (size_t j = 0; j < plan->k; j++) {
            const double *means = l->means + j * glc_sum_count(plan) + GLC_SUM_FIRST;
            shift += move_center(l, means, run->clusters.means + j * plan->d);
            if (!plan->second_moments) continue;
            double *covariance = l->covariances + j * plan->d * plan->d;
            reshaping += update_covariance(l, means, covariance);
            set_shape(l, covariance, run->clusters.whiteners + j * plan->d * plan->d);
        }
        run->converged = shift <= options->tol * variance && reshaping <= options->tol;
        GLC_TRY(glc_report(l->data->ctx, "iteration", ++run->iterations, options->max_iter));
        GLC_TRY(glc_journal_mark(l->data->ctx));
    }
    glc_journal_leave(l->data->ctx);
    return GLC_OK;
}

glc_status glc_fcm_iterate(glc_data *data, const glc_fcm_options *options, const glc_start *start,
                           glc_fcm_run *run) {
    glc_context *ctx = data->ctx;
    const size_t d = data->rows.d;
    const size_t k = start->count;
    GLC_TRY(glc_fcm_run_create(data, k, options, run));
    double variance = 0;
    GLC_TRY(glc_data_mean_variance(data, &variance));
    const size_t square = run->plan.whiteners ? d * d : 1;
    glc_soft_plan longest = run->plan; /* a shared shape takes second moments once */
    longest.second_moments = longest.whiteners;
    loop l = {data,
              run,
              glc_alloc(ctx, k * glc_sum_count(&longest), sizeof(double)),
              glc_alloc(ctx, k * square, sizeof(double)),
              glc_alloc(ctx, square, sizeof(double)),
              glc_alloc(ctx, d, sizeof(float))};
    glc_soft *soft = NULL;
    const bool allocated = l.means && l.covariances && l.factor && l.mean;
    glc_status status = allocated ? begin_or_resume(&l, start) : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = glc_soft_create(data->points, &run->plan, &soft);
    if (status == GLC_OK) status = alternate(&l, soft, options, variance);
    glc_soft_destroy(soft);
    free(l.means);
    free(l.covariances);
    free(l.factor);
    free(l.mean);
    return status;
}
