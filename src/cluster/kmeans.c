/* k-means as the caller sees it: checked options, then a start and Lloyd's iterations for each
 * restart, of which the earliest with the least inertia wins. */
#include "cluster/lloyd.h"
#include "cluster/result.h"
#include "cluster/start.h"
#include "core/options.h"
#include "core/os.h"
#include "data/matrix.h"

#include <glcluster/kmeans.h>

#include <math.h>
#include <stdlib.h>

static const glc_kmeans_options defaults = {.k = 8, .restarts = 1, .max_iter = 300, .tol = 1e-4};

void glc_kmeans_options_init(glc_kmeans_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    glc_kmeans_options options;
    glc_lloyd_options lloyd;
    glc_start start;
    glc_exact best_inertia;
    glc_full_result *result;
} job;

static glc_status check_start(const glc_data *data, const glc_kmeans_options *options) {
    if (options->init != GLC_INIT_GIVEN) {
        if (!options->start) return GLC_OK;
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "start is set, so init must be GLC_INIT_GIVEN");
    }
    GLC_TRY(glc_matrix_check(data->ctx, options->start, "the start"));
    if (options->start->n == options->k && options->start->d == data->rows.d) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                    "the start has %zu rows of %zu columns, expected k = %u rows of %zu",
                    options->start->n, options->start->d, options->k, data->rows.d);
}

static glc_status check_options(const glc_data *data, const glc_kmeans_options *options) {
    glc_context *ctx = data->ctx;
    GLC_TRY(glc_options_check_enum(ctx, "init", options->init, GLC_INIT_GIVEN));
    GLC_TRY(glc_options_check_enum(ctx, "empty", options->empty, GLC_EMPTY_KEEP));
    GLC_TRY(glc_options_check_enum(ctx, "choose", options->choose, GLC_CHOOSE_DAVIES_BOULDIN));
    const size_t most = glc_min(data->rows.n, GLC_MAX_CLUSTERS);
    if (options->k == 0 || options->k > most)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "k is %u, expected 1..%zu%s%s", options->k, most,
                        most == data->rows.n ? ", the number of rows" : "",
                        most == data->rows.n && data->dropped_count
                            ? " without a missing value; try --missing mean"
                            : "");
    if (options->restarts == 0 || options->max_iter == 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "%s is 0, expected 1 or more",
                        options->restarts ? "max_iter" : "restarts");
    if (!(options->tol >= 0) || isinf(options->tol))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "tol is %g, expected a finite number, 0 or more",
                        options->tol);
    return check_start(data, options);
}

static glc_status frame_given_start(job *j) {
    const size_t d = j->data->rows.d;
    double *row = glc_alloc(j->data->ctx, d, sizeof *row);
    glc_status status = row ? GLC_OK : GLC_ERR_MEMORY;
    for (size_t c = 0; c < j->start.wanted && status == GLC_OK; c++) {
        glc_matrix_read_row(j->options.start, c, row);
        const glc_source_row source = {row, c + 1, "the start, ", GLC_MISSING_ERROR};
        bool kept = false;
        status = glc_frame_apply_row(j->data->ctx, &j->data->frame, &source,
                                     j->start.centers + c * d, &kept);
    }
    j->start.count = j->start.wanted;
    free(row);
    return status;
}

static glc_status choose_start(job *j, uint32_t restart) {
    glc_points *points = j->data->points;
    glc_random random = glc_random_stream(j->options.seed, GLC_RANDOM_START, restart);
    switch (j->options.init) {
    case GLC_INIT_KMEANSPP: return glc_start_kmeanspp(points, &random, &j->start);
    case GLC_INIT_RANDOM: return glc_start_random(points, &random, &j->start);
    case GLC_INIT_FIRST: return glc_start_first(points, &j->start);
    case GLC_INIT_GIVEN: break;
    }
    return frame_given_start(j);
}

static glc_status fit_and_keep_best(job *j, glc_fit *fit, uint32_t restart) {
    glc_lloyd_outcome outcome;
    GLC_TRY(glc_lloyd(fit, &j->lloyd, &outcome));
    glc_full_result *result = j->result;
    result->view.assignments += outcome.assignments;
    result->seconds.assign += fit->assign_seconds;
    result->seconds.readback += fit->readback_seconds;
    result->seconds.update += fit->update_seconds;
    if (restart > 0 && glc_exact_compare(&outcome.inertia, &j->best_inertia) >= 0) return GLC_OK;

    j->best_inertia = outcome.inertia;
    result->view.k = fit->k;
    result->view.iterations = outcome.iterations;
    result->view.converged = outcome.converged;
    GLC_TRY(fit->points->engine->fit->read_centers(fit, result->model.working_centers));
    return fit->points->engine->fit->read_labels(fit, result->labels);
}

static glc_status run_restart(job *j, uint32_t restart) {
    const glc_fit_ops *ops = j->data->points->engine->fit;
    const double begun = glc_now();
    GLC_TRY(choose_start(j, restart));
    const double started = glc_now();
    glc_fit *fit = NULL;
    glc_status status = ops->create(j->data->points, j->start.centers, j->start.count, &fit);
    if (status == GLC_OK) status = fit_and_keep_best(j, fit, restart);
    ops->destroy(fit);
    j->result->seconds.init += started - begun;
    j->result->seconds.fit += glc_now() - started;
    return status;
}

static void warn_of_missing_clusters(const job *j) {
    const glc_result *result = &j->result->view;
    if (result->k < j->options.k)
        glc_log(j->data->ctx, GLC_LOG_WARNING,
                "the data has only %zu distinct row%s%s, so there %s %zu cluster%s, not %u",
                result->k, result->k == 1 ? "" : "s",
                j->data->rows.weights ? " of positive weight" : "", result->k == 1 ? "is" : "are",
                result->k, result->k == 1 ? "" : "s", j->options.k);
    size_t empty = 0;
    for (size_t c = 0; c < result->k; c++) empty += result->sizes[c] == 0;
    if (empty > 0)
        glc_log(j->data->ctx, GLC_LOG_WARNING, "%zu of the %zu clusters ended without rows", empty,
                result->k);
}

static glc_status run(job *j) {
    const glc_kmeans_options *options = &j->options;
    glc_data *data = j->data;
    GLC_TRY(glc_result_create_for(data, options->k, &j->result));
    j->start.wanted = options->k;
    j->start.centers = glc_alloc(data->ctx, options->k * data->rows.d, sizeof(float));
    if (!j->start.centers) return GLC_ERR_MEMORY;

    const double begun = glc_now();
    double variance = 0;
    if (options->tol > 0) GLC_TRY(glc_data_mean_variance(data, &variance));
    j->lloyd = (glc_lloyd_options){options->max_iter, options->tol * variance,
                                   options->empty == GLC_EMPTY_RELOCATE};
    j->result->seconds.fit = glc_now() - begun;

    const bool random = options->init == GLC_INIT_KMEANSPP || options->init == GLC_INIT_RANDOM;
    if (!random && options->restarts > 1)
        glc_log(data->ctx, GLC_LOG_NOTE, "this start is always the same, so it is run only once");
    for (uint32_t restart = 0; restart < (random ? options->restarts : 1); restart++)
        GLC_TRY(run_restart(j, restart));

    const double fitted = glc_now();
    GLC_TRY(glc_result_complete(j->result, data, &j->best_inertia));
    j->result->seconds.fit += glc_now() - fitted;
    warn_of_missing_clusters(j);
    return GLC_OK;
}

glc_status glc_kmeans(glc_data *data, const glc_kmeans_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    GLC_TRY(glc_data_check_finished(data));
    job j = {.data = data, .options = defaults};
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    GLC_TRY(check_options(data, &j.options));

    double upload_seconds = 0;
    GLC_TRY(glc_data_enter(data, j.options.k, &upload_seconds));
    const glc_status status = run(&j);
    glc_engine_leave(data->ctx);
    free(j.start.centers);
    if (status != GLC_OK) {
        glc_result_destroy((glc_result *)j.result);
        return status;
    }
    j.result->seconds.upload = upload_seconds;
    *out = &j.result->view;
    return GLC_OK;
}
