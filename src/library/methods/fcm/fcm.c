/* Fuzzy c-means as the caller sees it: checked options, a run for each restart, of which the least
 * objective wins, and the figures by which fits are compared.
 *
 * An iteration asks the engine for the soft sums of engines/soft.h. The final labels, memberships
 * and figures come from the processor on every engine, so a model gives the same bits anywhere. */
#include "library/models/fcm.h"

#include "library/core/distance/metric.h"
#include "library/core/group.h"
#include "library/core/options.h"
#include "library/methods/evidence.h"
#include "library/methods/fcm/loop.h"
#include "library/methods/restarts.h"
#include "library/methods/result.h"
#include "library/os/os.h"

#include <stdlib.h>

enum { MOST_VEC4S = 1 << 20 }; /* of all clusters: the least texture or storage block holds them */

static const glc_fcm_options defaults = {
    .k = 8, .restarts = 1, .max_iter = 300, .tol = 1e-8, .fuzzifier = 2};

void glc_fcm_options_init(glc_fcm_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    glc_fcm_options options;
    glc_kmeans_options starts;
    glc_start start;
    glc_fcm_run latest, best;
    uint32_t runs, done;
    double least_objective;
    glc_full_result *result;
} job;

static glc_status check_distance(const glc_data *data, const glc_fcm_options *options) {
    glc_context *ctx = data->ctx;
    const glc_metric metric = data->rows.metric;
    GLC_TRY(glc_options_check_enum(ctx, "distance", options->distance,
                                   GLC_FCM_DISTANCE_GUSTAFSON_KESSEL));
    if (glc_is_sparse(&data->rows))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "fcm needs dense rows; kmeans takes sparse ones");
    if (!glc_metric_has_means(metric))
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "fcm cannot use `metric` %s, under which a mean is not the best center; "
                        "use euclidean, cosine or pearson",
                        glc_metric_name(metric));
    if (options->distance != GLC_FCM_DISTANCE_EUCLIDEAN && metric != GLC_METRIC_EUCLIDEAN)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "this `distance` cannot be combined with `metric` %s; leave out either",
                        glc_metric_name(metric));
    return GLC_OK;
}

static glc_status check_size(glc_context *ctx, const glc_soft_plan *plan) {
    const char *which = plan->whiteners ? "this `distance`" : "fcm";
    const size_t columns = plan->whiteners ? GLC_MAX_FCM_SHAPED_COLUMNS : GLC_MAX_FCM_COLUMNS;
    if (plan->d > columns)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "there are %zu columns, and %s takes at most %zu",
                        plan->d, which, columns);
    const size_t line = glc_sum_line(plan->d);
    const size_t vec4s = 1 + line / 4 * (1 + glc_form_lines(plan->whiteners, line));
    const size_t clusters = glc_min(GLC_MAX_FCM_CLUSTERS, MOST_VEC4S / vec4s);
    if (plan->k > clusters)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "k is %zu, and with %zu columns %s takes at most %zu", plan->k, plan->d,
                        which, clusters);
    return GLC_OK;
}

static glc_status check_ranks(glc_context *ctx, const glc_fcm_options *o) {
    const double values[] = {o->k,
                             o->init,
                             o->restarts,
                             o->max_iter,
                             o->tol,
                             o->fuzzifier,
                             o->distance,
                             (uint32_t)o->seed,
                             (uint32_t)(o->seed >> 32)};
    return glc_group_check_same(ctx, values, sizeof values, "the options");
}

static glc_status check_options(const job *j) {
    glc_context *ctx = j->data->ctx;
    GLC_TRY(check_ranks(ctx, &j->options));
    const glc_soft_plan plan = glc_fcm_plan(j->data->rows.d, j->options.k, &j->options);
    GLC_TRY(check_distance(j->data, &j->options));
    GLC_TRY(glc_restarts_check(j->data, &j->starts));
    GLC_TRY(check_size(ctx, &plan));
    const double greatest = glc_fcm_greatest_fuzzifier(plan.k);
    if (plan.m > 1 && plan.m <= greatest) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "the fuzzifier is %g, expected more than 1 and, for k = %zu, at most %g",
                    plan.m, plan.k, floor(10 * greatest) / 10);
}

/* Adds up the totals of all ranks. The processor finds them, and the labels, on every engine. */
static glc_status evaluate(glc_data *data, const glc_fcm_run *run, int32_t *labels,
                           double *totals) {
    glc_soft_query query = {.components = &run->clusters};
    query.labels = labels;
    if (data->rows.n > 0)
        GLC_TRY(glc_soft_run_on_host(data->ctx, &data->rows, &run->plan, &query, totals));
    return glc_group_sum_doubles(data->ctx, totals, GLC_FUZZY_TOTALS);
}

static glc_status run_restart(job *j, uint32_t restart, bool alone) {
    const double begun = glc_now();
    glc_random random = glc_random_stream(j->options.seed, GLC_RANDOM_START, restart);
    if (!glc_journal_resumes(j->data->ctx, GLC_PART_ALTERNATION))
        GLC_TRY(glc_start_choose(j->data, j->options.init, j->options.start, &random, &j->start));
    GLC_TRY(glc_group_check_same(j->data->ctx, j->start.centers,
                                 j->start.count * j->data->rows.d * sizeof(float),
                                 "the start centers"));
    j->result->seconds.init += glc_now() - begun;
    free(j->latest.clusters.means);
    j->latest.clusters.means = NULL;
    GLC_TRY(glc_fcm_iterate(j->data, &j->options, &j->start, &j->latest));
    j->result->view.assignments += j->latest.iterations;
    double totals[GLC_FUZZY_TOTALS] = {0};
    if (!alone) GLC_TRY(evaluate(j->data, &j->latest, NULL, totals));
    if (restart > 0 && !(totals[GLC_FUZZY_OBJECTIVE] < j->least_objective)) return GLC_OK;
    const glc_fcm_run beaten = j->best;
    j->best = j->latest;
    j->latest = beaten;
    j->least_objective = totals[GLC_FUZZY_OBJECTIVE];
    j->result->view.k = j->best.plan.k;
    j->result->view.iterations = j->best.iterations;
    j->result->view.converged = j->best.converged;
    return GLC_OK;
}

static void transfer_job(glc_tape tape, void *state) {
    job *j = state;
    glc_restarts_transfer(tape, &j->done, j->runs, j->options.k, &j->result->view);
    glc_tape_size(tape, &j->start.count, 1, j->options.k);
    if (j->done == 0) return;
    j->best.plan.k = j->result->view.k;
    glc_tape_doubles(tape, &j->least_objective, 1);
    glc_fcm_transfer_clusters(tape, &j->best);
}

static glc_status run_restarts(job *j) {
    glc_context *ctx = j->data->ctx;
    j->runs = glc_restarts_count(j->data, j->options.init, j->options.restarts);
    GLC_TRY(glc_fcm_run_create(j->data, j->options.k, &j->options, &j->best));
    glc_identity identity = glc_identity_of_fit(j->data, "fcm", &j->starts);
    static const char *const distances[] = {"euclidean", "mahalanobis", "gk"};
    glc_identity_add(&identity, "--distance %s", distances[j->options.distance]);
    glc_identity_add_real(&identity, "--fuzzifier", j->options.fuzzifier);
    GLC_TRY(glc_journal_open(j->data, j->options.checkpoint, &identity));
    GLC_TRY(glc_journal_enter(ctx, (glc_part){GLC_PART_FCM, j, transfer_job, NULL}));
    while (j->done < j->runs) {
        GLC_TRY(run_restart(j, j->done, j->runs == 1));
        GLC_TRY(glc_journal_mark_restart(ctx, ++j->done == j->runs));
    }
    return GLC_OK;
}

/* Rissanen's two-part code, in bits: each row's label, its offset under a Gaussian of the cluster's
 * shape and the pooled variance, and half of log2 n for each parameter. With the labels' entropy
 * H, p parameters, and s the mean squared distance to the own center over d,
 *
 *     MDL = n H + (n d / 2) log2(2 pi e s) + (p / 2) log2 n
 */
static double description_length(const job *j, const double *weights, double total, double n,
                                 double least) {
    const glc_data *data = j->data;
    const glc_soft_plan *plan = &j->best.plan;
    const double copies = total / data->frame.inverse_weight_unit;
    const double d = glc_freedom(data);
    const double k = (double)plan->k;
    double label_bits = 0;
    for (size_t c = 0; c < plan->k; c++)
        if (weights[c] > 0) label_bits -= weights[c] / total * log2(weights[c] / total);
    const double resolved = fmax(least, total * fmax(0x1p-48 * data->total_variance, 0x1p-80));
    const double variance = glc_frame_undo_inertia(&data->frame, resolved) / copies / d;
    const double shapes = plan->second_moments ? k : plan->whiteners != GLC_FORM_NONE;
    const double parameters = k * d + k + shapes * (d * (d + 1) / 2 - 1);
    return n * (label_bits + d / 2 * log2(2 * M_PI * M_E * variance)) + parameters / 2 * log2(n);
}

/* `weights` has a zero for each cluster. */
static glc_status describe(const job *j, const double *totals, double *weights) {
    glc_data *data = j->data;
    const size_t k = j->best.plan.k;
    glc_fcm_details *details = glc_result_add_details(data->ctx, j->result, sizeof *details);
    if (!details) return GLC_ERR_MEMORY;
    double total = 0;
    for (size_t i = 0; i < data->rows.n; i++)
        weights[j->result->labels[i]] += glc_weight(&data->rows, i);
    GLC_TRY(glc_group_sum_doubles(data->ctx, weights, k));
    for (size_t c = 0; c < k; c++) total += weights[c];
    double n = 0;
    GLC_TRY(glc_all_observations(data, total, &n));
    /* 1 - cos is half the squared chord that the engines measured. */
    const double factor = glc_metric_is_angular(data->rows.metric) ? 0.5 : 1;
    *details = (glc_fcm_details){
        glc_frame_undo_inertia(&data->frame, factor * totals[GLC_FUZZY_OBJECTIVE]),
        totals[GLC_FUZZY_SQUARES] / total,
        description_length(j, weights, total, n, totals[GLC_FUZZY_LEAST])};
    if (k > 1 && details->partition_coefficient * (double)k < 1.01)
        glc_log(
            data->ctx, GLC_LOG_WARNING,
            "every row belongs to the %zu clusters about equally; try a `fuzzifier` nearer to 1",
            k);
    return GLC_OK;
}

static glc_status complete(const job *j) {
    glc_data *data = j->data;
    glc_full_result *result = j->result;
    const glc_fcm_run *best = &j->best;
    double totals[GLC_FUZZY_TOTALS] = {0};
    GLC_TRY(evaluate(data, best, result->labels, totals));
    double *weights = glc_alloc(data->ctx, best->plan.k, sizeof *weights);
    const glc_status status = weights ? describe(j, totals, weights) : GLC_ERR_MEMORY;
    free(weights);
    GLC_TRY(status);
    GLC_TRY(glc_fcm_model_store(data->ctx, &best->plan, &best->clusters, &result->model));
    glc_exact inertia = {{0}};
    glc_exact_add_double(&inertia, totals[GLC_FUZZY_INERTIA]);
    GLC_TRY(glc_result_complete(result, data, &inertia));
    return glc_check_missing_clusters(data, j->options.k, &result->view);
}

static glc_status run(job *j) {
    const double begun = glc_now();
    GLC_TRY(glc_result_create_for(j->data, j->options.k, &j->result));
    j->start.wanted = j->options.k;
    j->start.centers = glc_alloc(j->data->ctx, j->options.k * j->data->rows.d, sizeof(float));
    if (!j->start.centers) return GLC_ERR_MEMORY;
    GLC_TRY(run_restarts(j));
    GLC_TRY(complete(j));
    glc_seconds *seconds = &j->result->seconds;
    seconds->fit = glc_now() - begun - seconds->init;
    seconds->assign = seconds->readback = seconds->update = -1;
    return GLC_OK;
}

static glc_status fit(glc_data *data, const glc_fcm_options *options, glc_result **out) {
    GLC_TRY(glc_data_check_finished_part(data));
    job j = {.data = data, .options = defaults};
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    const glc_fcm_options *o = &j.options;
    j.starts = (glc_kmeans_options){sizeof j.starts, o->k,        o->init, o->start,
                                    o->restarts,     o->max_iter, o->tol,  .seed = o->seed};
    GLC_TRY(check_options(&j));

    /* An iteration costs about four of Lloyd's, and there are about four times as many. */
    glc_data_add_work(data, (16.0 * o->restarts - 1) * o->k);
    double upload_seconds = 0;
    GLC_TRY(glc_data_enter_streaming(data, o->k, &upload_seconds));
    const glc_status status = run(&j);
    glc_journal_close(data->ctx, j.options.checkpoint);
    glc_engine_leave(data->ctx);
    free(j.start.centers);
    free(j.latest.clusters.means);
    free(j.best.clusters.means);
    return glc_result_hand_over(status, GLC_ALGORITHM_FCM, j.result, upload_seconds, out);
}

glc_status glc_fcm(glc_data *data, const glc_fcm_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    return data ? glc_result_agree(data->ctx, fit(data, options, out), out) : GLC_ERR_ARGUMENT;
}
