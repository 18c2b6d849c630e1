/* A Gaussian mixture as the caller sees it: checked options, then for each restart a start from
 * k-means or from a larger mixture, and EM. The likeliest wins, the earliest on ties. */
#include "library/core/distance/metric.h"
#include "library/core/math/random.h"
#include "library/core/options.h"
#include "library/core/store.h"
#include "library/data/categories.h"
#include "library/methods/evidence.h"
#include "library/methods/gmm/em.h"
#include "library/methods/restarts.h"
#include "library/methods/result.h"
#include "library/os/os.h"

#include <glcluster/gmm.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const glc_gmm_options defaults = {.k = 8, .restarts = 1, .max_iter = 300, .tol = 1e-4};

void glc_gmm_options_init(glc_gmm_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    glc_gmm_options options;
    glc_kmeans_options starts; /* those that the restarts share with k-means */
    bool full;
    double variance; /* the columns' mean */
    double *floors;
    int32_t *labels;
    uint32_t runs, done;
    size_t components; /* of the latest start */
    glc_mixture best;
    double weight, log_likelihood; /* of the best, in working units */
    glc_full_result *result;
} job;

static bool same_frame(const glc_frame *a, const glc_frame *b) {
    bool same = a->d == b->d;
    for (size_t j = 0; same && j < a->d; j++) {
        const glc_frame_column *x = &a->columns[j];
        const glc_frame_column *y = &b->columns[j];
        same = x->shift == y->shift && x->inverse_unit == y->inverse_unit &&
               x->origin == y->origin && x->gain == y->gain;
    }
    return same;
}

static glc_status check_merge(const job *j) {
    const glc_full_model *from = (const glc_full_model *)j->options.merge_from;
    if (!from ||
        (from->algorithm == GLC_ALGORITHM_GMM && from->view.k >= j->options.k &&
         (from->parameters[0] != 0) == j->full && same_frame(&from->frame, &j->data->frame)))
        return GLC_OK;
    return glc_fail(j->data->ctx, GLC_ERR_ARGUMENT,
                    "merge_from must be a mixture of the same data and covariance, with at least "
                    "k = %u components",
                    j->options.k);
}

static glc_status check_ranks(glc_context *ctx, const glc_gmm_options *o) {
    const double values[] = {
        o->k,          o->restarts,          o->max_iter, o->tol, o->variance_floor,
        o->covariance, o->merge_from != NULL};
    return glc_group_check_same(ctx, values, sizeof values, "the options");
}

static glc_status check_options(const job *j) {
    const glc_gmm_options *options = &j->options;
    glc_context *ctx = j->data->ctx;
    GLC_TRY(check_ranks(ctx, options));
    GLC_TRY(
        glc_options_check_enum(ctx, "covariance", options->covariance, GLC_COVARIANCE_DIAGONAL));
    if (j->data->rows.metric != GLC_METRIC_EUCLIDEAN)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "gmm learns each component's own distance from dense Euclidean rows, so it "
                        "cannot use `metric` %s; use kmedoids or kcenters",
                        glc_metric_name(j->data->rows.metric));
    GLC_TRY(glc_mixture_check_shape(ctx, options->k, j->data->rows.d, j->full));
    if (!(options->variance_floor >= 0) || isinf(options->variance_floor))
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "variance_floor is %g, expected a finite number, 0 or more",
                        options->variance_floor);
    GLC_TRY(check_merge(j));
    return glc_restarts_check(j->data, &j->starts);
}

/* A category's indicators sum to 1, and often have one value in a component, so their covariance is
 * singular. Under the usual floor, one rare value would outweigh all of a row's other columns. */
static const double indicator_floor = 0.05;

static void find_floors(job *j) {
    const glc_frame *frame = &j->data->frame;
    for (size_t c = 0; c < frame->d; c++) {
        const double one = frame->scaled ? 1 : frame->columns[c].inverse_unit;
        const double variance = j->data->moments[c].variance;
        const double usual = glc_is_indicator(frame, c)
                                 ? indicator_floor
                                 : 1e-6 * fmin(one * one, variance > 0 ? variance : INFINITY);
        const double least =
            j->options.variance_floor > 0 ? j->options.variance_floor * one * one : usual;
        j->floors[c] = fmax(0x1p-80, fmin(least, 0x1p104)); /* the squares of the rule's range */
    }
}

static glc_status start_from_kmeans(job *j, uint32_t restart, glc_em *em) {
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = j->options.k;
    options.init = j->options.init;
    options.start = j->options.start;
    options.seed = j->options.seed + restart * GLC_GOLDEN;
    glc_result *clusters = NULL;
    GLC_TRY(glc_kmeans(j->data, &options, &clusters));
    const float *centers = ((glc_full_result *)clusters)->model.working_centers;
    glc_status status = glc_em_create(j->data->points, clusters->k, j->full, j->floors, em);
    if (status == GLC_OK) status = glc_em_start(em, centers, j->variance);
    glc_result_destroy(clusters);
    return status;
}

static glc_status start_by_merging(job *j, glc_em *em) {
    GLC_TRY(glc_em_create(j->data->points, j->options.k, j->full, j->floors, em));
    glc_mixture larger;
    glc_status status =
        glc_mixture_load(j->data->ctx, (const glc_full_model *)j->options.merge_from, &larger);
    if (status == GLC_OK)
        status = glc_group_check_same(j->data->ctx, larger.gaussians.means,
                                      larger.k * larger.d * sizeof(float), "the means to merge");
    if (status == GLC_OK) status = glc_mixture_merge(&larger, j->options.k);
    if (status == GLC_OK) glc_mixture_copy(&em->mixture, &larger);
    glc_mixture_free(&larger);
    return status;
}

static glc_status start(job *j, uint32_t restart, glc_em *em) {
    if (glc_journal_resumes(j->data->ctx, GLC_PART_EM))
        return glc_em_create(j->data->points, j->components, j->full, j->floors, em);
    GLC_TRY(j->options.merge_from ? start_by_merging(j, em) : start_from_kmeans(j, restart, em));
    j->components = em->mixture.k;
    return GLC_OK;
}

static glc_status run_restart(job *j, uint32_t restart, glc_em *em) {
    glc_full_result *result = j->result;
    const double begun = glc_now();
    GLC_TRY(start(j, restart, em));
    const double started = glc_now();
    GLC_TRY(glc_em_iterate(em, j->options.max_iter, j->options.tol));
    GLC_TRY(glc_em_finish(em, j->labels));
    result->seconds.init += started - begun;
    result->seconds.fit += glc_now() - started;
    result->view.assignments += em->passes;
    if (restart > 0 && em->log_likelihood <= j->log_likelihood) return GLC_OK;

    glc_mixture_copy(&j->best, &em->mixture);
    j->weight = em->weight;
    j->log_likelihood = em->log_likelihood;
    result->view.k = j->best.k;
    result->view.iterations = em->iterations;
    result->view.converged = em->converged;
    memcpy(result->labels, j->labels, j->data->rows.n * sizeof *j->labels);
    return GLC_OK;
}

static void transfer_job(glc_tape tape, void *state) {
    job *j = state;
    glc_restarts_transfer(tape, &j->done, j->runs, j->options.k, &j->result->view);
    glc_tape_size(tape, &j->components, 1, j->options.k);
    if (j->done == 0) return;
    j->best.k = j->result->view.k;
    glc_mixture_transfer(tape, &j->best);
}

/* The best run of a checkpoint gets its labels and likelihood back from its mixture. */
static glc_status recover_best(job *j) {
    glc_em em = {0};
    glc_status status = glc_em_create(j->data->points, j->best.k, j->full, j->floors, &em);
    if (status == GLC_OK) glc_mixture_copy(&em.mixture, &j->best);
    if (status == GLC_OK) status = glc_em_finish(&em, j->result->labels);
    j->weight = em.weight;
    j->log_likelihood = em.log_likelihood;
    glc_em_free(&em);
    return status;
}

static glc_status open_journal(const job *j) {
    const glc_gmm_options *o = &j->options;
    const glc_full_model *from = (const glc_full_model *)o->merge_from;
    glc_identity identity = glc_identity_of_fit(j->data, "gmm", &j->starts);
    glc_identity_add(&identity, "--covariance %s", j->full ? "full" : "diagonal");
    glc_identity_add_real(&identity, "--variance-floor", o->variance_floor);
    uint64_t hash = 0;
    for (size_t i = 0; from && i < from->parameter_count; i++)
        hash = glc_hash_double(hash, from->parameters[i]);
    for (size_t i = 0; from && i < from->view.k * from->view.d; i++)
        hash = glc_hash_double(hash, from->working_centers[i]);
    glc_identity_add(&identity, "merge_from of fingerprint %016" PRIx64, hash);
    return glc_journal_open(j->data, o->checkpoint, &identity);
}

static glc_status run_restarts(job *j) {
    glc_context *ctx = j->data->ctx;
    const glc_gmm_options *options = &j->options;
    j->runs =
        options->merge_from ? 1 : glc_restarts_count(j->data, options->init, options->restarts);
    j->components = options->k;
    GLC_TRY(open_journal(j));
    GLC_TRY(glc_journal_enter(ctx, (glc_part){GLC_PART_GMM, j, transfer_job, NULL}));
    if (j->done > 0) GLC_TRY(recover_best(j));
    while (j->done < j->runs) {
        glc_em em = {0};
        const glc_status status = run_restart(j, j->done, &em);
        glc_em_free(&em);
        GLC_TRY(status);
        GLC_TRY(glc_journal_mark_restart(ctx, ++j->done == j->runs));
    }
    return GLC_OK;
}

/* Working units in one of the input's. */
static double stretch(const glc_frame *frame, size_t column) {
    return frame->columns[column].inverse_unit * frame->columns[column].gain;
}

static void undo_covariance(const job *j, const double *working, double *covariance) {
    const size_t side = j->best.side;
    for (size_t c = 0; c < j->best.d; c++)
        for (size_t m = c - c % side; m <= c; m++)
            covariance[c * side + m % side] = covariance[m * side + c % side] =
                working[c * side + m % side] / stretch(&j->data->frame, c) /
                stretch(&j->data->frame, m);
}

static glc_status add_details(const job *j) {
    const glc_mixture *best = &j->best;
    const glc_frame *frame = &j->data->frame;
    const size_t k = best->k;
    const size_t d = best->d;
    glc_gmm_details *details = glc_result_add_details(
        best->ctx, j->result, sizeof *details + k * (1 + best->size) * sizeof(double));
    if (!details) return GLC_ERR_MEMORY;
    double *proportions = memcpy(details + 1, best->proportions, k * sizeof(double));
    double *covariances = proportions + k;
    for (size_t at = 0; at < k * best->size; at += best->size)
        undo_covariance(j, best->covariances + at, covariances + at);

    double mean = j->log_likelihood / j->weight;
    for (size_t c = 0; c < d; c++) mean += log(stretch(frame, c));
    double n = 0;
    GLC_TRY(glc_all_observations(j->data, j->weight, &n));
    double excess = 0;
    GLC_TRY(glc_mixture_excess(j->data, best, &excess));
    const size_t parameters = k * (1 + d + d * (best->side + 1) / 2) - 1;
    *details = (glc_gmm_details){.covariance = j->options.covariance,
                                 .proportions = proportions,
                                 .covariances = covariances,
                                 .log_likelihood = n * mean,
                                 .parameters = parameters,
                                 .bic = -2 * n * mean + (double)parameters * log(n),
                                 .aic = -2 * n * mean + 2 * (double)parameters,
                                 .excess = n * excess};
    return GLC_OK;
}

static glc_status measure_inertia(const job *j, glc_exact *inertia) {
    const glc_fit_ops *ops = j->data->points->engine->fit;
    glc_fit *fit = NULL;
    glc_status status = ops->create(j->data->points, j->best.gaussians.means, j->best.k, &fit);
    if (status == GLC_OK) status = ops->set_labels(fit, j->result->labels);
    if (status == GLC_OK) status = ops->measure(fit, inertia, NULL);
    ops->destroy(fit);
    return status;
}

static glc_status complete(job *j) {
    const double begun = glc_now();
    glc_exact inertia = {{0}};
    GLC_TRY(measure_inertia(j, &inertia));
    GLC_TRY(glc_mixture_store(&j->best, &j->result->model));
    GLC_TRY(add_details(j));
    GLC_TRY(glc_result_complete(j->result, j->data, &inertia));
    glc_seconds *seconds = &j->result->seconds;
    seconds->fit += glc_now() - begun;
    seconds->assign = seconds->readback = seconds->update = -1;
    return GLC_OK;
}

static glc_status run(job *j) {
    glc_data *data = j->data;
    GLC_TRY(glc_result_create_for(data, j->options.k, &j->result));
    GLC_TRY(glc_mixture_create(data->ctx, j->options.k, data->rows.d, j->full, &j->best));
    j->floors = glc_alloc(data->ctx, data->rows.d, sizeof *j->floors);
    j->labels = glc_store_alloc(data->ctx, data->rows.n, sizeof *j->labels);
    if (!j->floors || !j->labels) return GLC_ERR_MEMORY;
    const double begun = glc_now();
    GLC_TRY(glc_data_mean_variance(data, &j->variance));
    find_floors(j);
    j->result->seconds.init = glc_now() - begun;
    GLC_TRY(run_restarts(j));
    return complete(j);
}

static glc_status fit(glc_data *data, const glc_gmm_options *options, glc_result **out) {
    GLC_TRY(glc_data_check_finished_part(data));
    job j = {.data = data, .options = defaults};
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    const glc_gmm_options *o = &j.options;
    j.full = o->covariance == GLC_COVARIANCE_FULL;
    j.starts = (glc_kmeans_options){sizeof j.starts, o->k,        o->init, o->start,
                                    o->restarts,     o->max_iter, o->tol,  .seed = o->seed};
    if (o->merge_from) j.starts.init = GLC_INIT_FIRST;
    GLC_TRY(check_options(&j));

    /* Nothing is pruned, so a component is as much work as many centers. */
    const size_t centers = o->k * (8 + (j.full ? data->rows.d : 0));
    glc_data_add_work(data, (o->restarts - 1.0) * (double)centers);
    double upload_seconds = 0;
    GLC_TRY(glc_data_enter_streaming(data, centers, &upload_seconds));
    const glc_status status = run(&j);
    glc_journal_close(data->ctx, j.options.checkpoint);
    glc_engine_leave(data->ctx);
    glc_mixture_free(&j.best);
    free(j.floors);
    glc_store_free(j.labels);
    return glc_result_hand_over(status, GLC_ALGORITHM_GMM, j.result, upload_seconds, out);
}

glc_status glc_gmm(glc_data *data, const glc_gmm_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    return data ? glc_result_agree(data->ctx, fit(data, options, out), out) : GLC_ERR_ARGUMENT;
}
