/* k-means as the caller sees it: checked options, then a start and Lloyd's iterations for each
 * restart, refined on request. The best wins: by the chosen score, then by inertia, then the
 * earliest. */
#include "library/core/distance/metric.h"
#include "library/core/group.h"
#include "library/core/options.h"
#include "library/core/store.h"
#include "library/engines/raster/texture_fit.h"
#include "library/methods/kmeans/lloyd.h"
#include "library/methods/kmeans/refine.h"
#include "library/methods/restarts.h"
#include "library/methods/result.h"
#include "library/methods/start/start.h"
#include "library/os/os.h"

#include <glcluster/kmeans.h>
#include <glcluster/score.h>

#include <math.h>
#include <stdio.h>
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
    uint32_t runs, done;
    double best_score;
    glc_exact best_inertia;
    glc_full_result *result;
} job;

static bool updates_in_textures(const glc_context *ctx, const glc_kmeans_options *options) {
    return options->update == GLC_UPDATE_GPU && ctx->options.engine == GLC_ENGINE_RASTER;
}

static glc_status check_update(glc_context *ctx, const glc_kmeans_options *options) {
    GLC_TRY(glc_options_check_enum(ctx, "update", options->update, GLC_UPDATE_GPU));
    if (options->update == GLC_UPDATE_ENGINE || ctx->options.engine == GLC_ENGINE_COMPUTE ||
        updates_in_textures(ctx, options))
        return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    options->update == GLC_UPDATE_GPU
                        ? "`GLC_UPDATE_GPU` needs `GLC_ENGINE_RASTER` or `GLC_ENGINE_COMPUTE`"
                        : "`GLC_UPDATE_CPU` needs `GLC_ENGINE_COMPUTE`; raster and cpu update on "
                          "the CPU by default");
}

static glc_status check_ranks(glc_context *ctx, const glc_kmeans_options *o) {
    if (!glc_has_ranks(ctx)) return GLC_OK;
    const char *unfit = o->choose != GLC_CHOOSE_OBJECTIVE ? "`choose`" : NULL;
    if (o->refine) unfit = "`refine`";
    if (o->update == GLC_UPDATE_CPU) unfit = "`GLC_UPDATE_CPU`";
    if (updates_in_textures(ctx, o)) unfit = "`GLC_UPDATE_GPU` on the raster engine";
    if (unfit)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "%s does not work over several ranks; leave it out", unfit);
    uint64_t values[] = {0, o->k, o->init, o->restarts, o->max_iter, o->seed, o->empty};
    memcpy(values, &o->tol, sizeof o->tol);
    return glc_group_check_same(ctx, values, sizeof values, "the options");
}

static glc_status check_options(const glc_data *data, const glc_kmeans_options *options) {
    glc_context *ctx = data->ctx;
    GLC_TRY(glc_options_check_enum(ctx, "empty", options->empty, GLC_EMPTY_KEEP));
    GLC_TRY(glc_options_check_enum(ctx, "choose", options->choose, GLC_CHOOSE_DAVIES_BOULDIN));
    if (options->reserved) return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "`reserved` must be 0");
    if (options->refine && options->k == GLC_MAX_CLUSTERS)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "`refine` needs room for one more center; ask for fewer clusters");
    GLC_TRY(check_update(ctx, options));
    GLC_TRY(check_ranks(ctx, options));
    if (!glc_metric_has_means(data->rows.metric))
        return glc_fail(
            ctx, GLC_ERR_ARGUMENT,
            "kmeans cannot use `metric` %s, under which a mean is not the best center; use %s",
            glc_metric_name(data->rows.metric),
            data->rows.metric == GLC_METRIC_RMSD ? "kcenters" : "kmedoids or kcenters");
    return glc_restarts_check(data, options);
}

static bool resumes_refinement(const job *j) {
    return j->options.refine && glc_journal_resumes(j->data->ctx, GLC_PART_REFINEMENT);
}

static glc_status choose_start(job *j, uint32_t restart) {
    if (glc_journal_resumes(j->data->ctx, GLC_PART_LLOYD) || resumes_refinement(j)) return GLC_OK;
    glc_random random = glc_random_stream(j->options.seed, GLC_RANDOM_START, restart);
    return glc_start_choose(j->data, j->options.init, j->options.start, &random, &j->start);
}

/* The chosen score, turned so that less is better. One that is not defined is the worst. */
static glc_status find_score(const job *j, glc_fit *fit, double *score) {
    *score = 0;
    if (j->options.choose == GLC_CHOOSE_OBJECTIVE || j->runs == 1) return GLC_OK;
    const bool dunn = j->options.choose == GLC_CHOOSE_DUNN;
    glc_score_options options;
    glc_score_options_init(&options, sizeof options);
    options.seed = j->options.seed;
    if (!dunn) options.sample = 0;

    const size_t n = j->result->view.n;
    int32_t *labels = glc_store_alloc(j->data->ctx, n, sizeof *labels);
    if (!labels) return GLC_ERR_MEMORY;
    glc_scores scores = {.size = sizeof scores};
    glc_status status = fit->points->engine->fit->read_labels(fit, labels);
    glc_data_spread_labels(j->data, labels);
    if (status == GLC_OK) status = glc_score(j->data, labels, n, &options, &scores);
    glc_store_free(labels);
    *score = dunn ? -scores.dunn : scores.davies_bouldin;
    if (isnan(*score)) *score = INFINITY;
    return status;
}

static bool beats_best(const job *j, double score, const glc_exact *inertia) {
    if (score != j->best_score) return score < j->best_score;
    return glc_exact_compare(inertia, &j->best_inertia) < 0;
}

/* A checkpoint falls between an assignment that moved rows and its update. Repeating that
 * assignment brings back the labels and sums, so the centers are all that it needs. */
typedef struct lloyd_state {
    glc_fit *fit;
    float *centers;
    uint32_t *iterations, max_iter;
} lloyd_state;

static glc_status fetch_lloyd(void *state) {
    const lloyd_state *p = state;
    return p->fit->points->engine->fit->read_centers(p->fit, p->centers);
}

static void transfer_lloyd(glc_tape tape, void *state) {
    const lloyd_state *p = state;
    glc_tape_count(tape, p->iterations, 1, p->max_iter);
    glc_tape_centers(tape, p->centers, p->fit->k * p->fit->points->rows->d);
}

static glc_status run_lloyd(glc_fit *fit, const glc_lloyd_options *options,
                            glc_lloyd_outcome *outcome) {
    glc_context *ctx = fit->points->ctx;
    if (!ctx->journal) return glc_lloyd(fit, options, outcome);
    lloyd_state p = {fit, glc_alloc(ctx, fit->k * fit->points->rows->d, sizeof(float)),
                     &outcome->iterations, options->max_iter};
    if (!p.centers) return GLC_ERR_MEMORY;
    glc_status status =
        glc_journal_enter(ctx, (glc_part){GLC_PART_LLOYD, &p, transfer_lloyd, fetch_lloyd});
    if (status == GLC_OK && outcome->iterations > 0) {
        outcome->assignments = --outcome->iterations;
        status = fit->points->engine->fit->set_centers(fit, p.centers);
    }
    if (status == GLC_OK) status = glc_lloyd(fit, options, outcome);
    glc_journal_leave(ctx);
    free(p.centers);
    return status;
}

static glc_status keep_best(job *j, glc_fit *fit, glc_lloyd_outcome outcome, uint32_t restart) {
    glc_full_result *result = j->result;
    result->view.assignments += outcome.assignments;
    result->seconds.assign += fit->assign_seconds;
    result->seconds.readback += fit->readback_seconds;
    result->seconds.update += fit->update_seconds;
    double score = 0;
    GLC_TRY(find_score(j, fit, &score));
    if (restart > 0 && !beats_best(j, score, &outcome.inertia)) return GLC_OK;

    j->best_score = score;
    j->best_inertia = outcome.inertia;
    result->view.k = fit->k;
    result->view.iterations = outcome.iterations;
    result->view.converged = outcome.converged;
    GLC_TRY(fit->points->engine->fit->read_centers(fit, result->model.working_centers));
    return fit->points->engine->fit->read_labels(fit, result->labels);
}

static glc_status run_restart(job *j, uint32_t restart) {
    glc_hybrid hybrid = glc_hybrid_over(j->data->points);
    const bool in_textures = updates_in_textures(j->data->ctx, &j->options);
    if (in_textures) GLC_TRY(glc_texture_fits_over(j->data->points, &hybrid));
    glc_points *points =
        in_textures || j->options.update == GLC_UPDATE_CPU ? &hybrid.host.base : j->data->points;
    const glc_fit_ops *ops = points->engine->fit;
    const double begun = glc_now();
    GLC_TRY(choose_start(j, restart));
    const double started = glc_now();
    glc_fit *fit = NULL;
    glc_status status = ops->create(points, j->start.centers, j->start.count, &fit);
    glc_lloyd_outcome outcome = {0};
    if (status == GLC_OK && !resumes_refinement(j)) status = run_lloyd(fit, &j->lloyd, &outcome);
    if (status == GLC_OK && j->options.refine)
        status = glc_refine(&fit, &j->lloyd, j->options.seed, restart, &outcome);
    if (status == GLC_OK) status = keep_best(j, fit, outcome, restart);
    ops->destroy(fit);
    j->result->seconds.init += started - begun;
    j->result->seconds.fit += glc_now() - started;
    return status;
}

static void transfer_job(glc_tape tape, void *state) {
    job *j = state;
    glc_restarts_transfer(tape, &j->done, j->runs, j->options.k, &j->result->view);
    glc_tape_size(tape, &j->start.count, 1, j->options.k);
    if (j->done == 0) return;
    glc_tape_doubles(tape, &j->best_score, 1);
    glc_tape_centers(tape, j->result->model.working_centers, j->result->view.k * j->data->rows.d);
}

/* The best run of a checkpoint gets its labels and inertia back from its centers. */
static glc_status recover_best(job *j) {
    const glc_fit_ops *ops = j->data->points->engine->fit;
    glc_fit *fit = NULL;
    glc_assignment assignment;
    glc_status status =
        ops->create(j->data->points, j->result->model.working_centers, j->result->view.k, &fit);
    if (status == GLC_OK) status = ops->assign(fit, &assignment);
    if (status == GLC_OK) status = ops->measure(fit, &j->best_inertia, NULL);
    if (status == GLC_OK) status = ops->read_labels(fit, j->result->labels);
    ops->destroy(fit);
    return status;
}

static glc_status run_restarts(job *j) {
    glc_context *ctx = j->data->ctx;
    const char *method = j->options.refine ? "kmeans with `refine`" : "kmeans";
    glc_identity identity = glc_identity_of_fit(j->data, method, &j->options);
    static const char *const choices[] = {"objective", "dunn", "davies-bouldin"};
    glc_identity_add(&identity, "--choose %s", choices[j->options.choose]);
    glc_identity_add(&identity, "--empty %s", j->lloyd.relocate ? "relocate" : "keep");
    GLC_TRY(glc_journal_open(j->data, j->options.checkpoint, &identity));
    GLC_TRY(glc_journal_enter(ctx, (glc_part){GLC_PART_KMEANS, j, transfer_job, NULL}));
    if (j->done > 0) GLC_TRY(recover_best(j));
    while (j->done < j->runs) {
        GLC_TRY(run_restart(j, j->done));
        GLC_TRY(glc_journal_mark_restart(ctx, ++j->done == j->runs));
    }
    glc_journal_leave(ctx);
    return GLC_OK;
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
                                   options->empty == GLC_EMPTY_RELOCATE, glc_journal_mark};
    j->result->seconds.fit = glc_now() - begun;

    j->runs = glc_restarts_count(data, options->init, options->restarts);
    if (j->runs == 1 && options->choose != GLC_CHOOSE_OBJECTIVE)
        glc_log(data->ctx, GLC_LOG_NOTE,
                "with one run there is nothing to choose from; `choose` needs `restarts`");
    GLC_TRY(run_restarts(j));

    const double fitted = glc_now();
    GLC_TRY(glc_result_complete(j->result, data, &j->best_inertia));
    j->result->seconds.fit += glc_now() - fitted;
    return glc_check_missing_clusters(data, options->k, &j->result->view);
}

/* The same fit may well succeed if the CPU updates the centers. */
static glc_status blame_textures(const job *j, glc_status status) {
    glc_context *ctx = j->data->ctx;
    if (status != GLC_ERR_MEMORY || !updates_in_textures(ctx, &j->options)) return status;
    char cause[512];
    snprintf(cause, sizeof cause, "%s", glc_error_message(ctx));
    return glc_fail(ctx, status, "%s; or leave out `GLC_UPDATE_GPU`, which needs extra textures",
                    cause);
}

static glc_status fit_data(glc_data *data, const glc_kmeans_options *options, glc_result **out) {
    GLC_TRY(glc_data_check_finished_part(data));
    job j = {.data = data, .options = defaults};
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    GLC_TRY(check_options(data, &j.options));

    const double judging =
        j.options.choose == GLC_CHOOSE_DUNN ? glc_data_pair_work(data, 20000) : 0;
    const double fits = j.options.restarts * (j.options.refine ? GLC_REFINE_COST : 1.0);
    glc_data_add_work(data, (fits - 1) * j.options.k + (j.options.restarts - 1.0) * judging);
    double upload_seconds = 0;
    GLC_TRY(glc_data_enter_streaming(data, j.options.k, &upload_seconds));
    const glc_status status = blame_textures(&j, run(&j));
    glc_journal_close(data->ctx, j.options.checkpoint);
    glc_engine_leave(data->ctx);
    free(j.start.centers);
    return glc_result_hand_over(status, GLC_ALGORITHM_KMEANS, j.result, upload_seconds, out);
}

glc_status glc_kmeans(glc_data *data, const glc_kmeans_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    return data ? glc_result_agree(data->ctx, fit_data(data, options, out), out) : GLC_ERR_ARGUMENT;
}
