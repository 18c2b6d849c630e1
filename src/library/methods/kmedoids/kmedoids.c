/* k-medoids as the caller sees it: a search for each restart, or for each of CLARA's samples. The
 * least loss over all rows wins, the earliest on ties. */
#include "library/core/options.h"
#include "library/data/distance_matrix.h"
#include "library/data/dropped.h"
#include "library/methods/kmedoids/medoids.h"
#include "library/methods/restarts.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS_SEARCHED_WHOLE = 30000, SAMPLE_ROWS = 4000, SAMPLE_ROWS_PER_MEDOID = 40 };

static const glc_kmedoids_options defaults = {
    .k = 8, .restarts = 1, .max_iter = 300, .clara_samples = 5};

void glc_kmedoids_options_init(glc_kmedoids_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

static glc_status check_form(const glc_data *data) {
    if (glc_is_sparse(&data->rows))
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "kmedoids needs dense rows; kmeans takes sparse ones");
    if (data->rows.metric != GLC_METRIC_RMSD) return GLC_OK;
    return glc_fail(
        data->ctx, GLC_ERR_ARGUMENT,
        "kmedoids cannot measure `GLC_METRIC_RMSD`; use kcenters, or give it the matrix of "
        "distances with `precomputed`");
}

static glc_status check_weights(const glc_data *data, uint32_t k) {
    size_t usable = 0;
    for (size_t i = 0; i < data->rows.n && usable < k; i++)
        usable += glc_weight(&data->rows, i) > 0;
    if (usable == k) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                    "k is %u, expected 1..%zu, the number of rows of positive weight", k, usable);
}

static glc_status check_matrix(const glc_data *data, const glc_kmedoids_options *options) {
    GLC_TRY(glc_distance_matrix_check(data));
    const glc_rows *rows = &data->rows;
    if (options->clara_rows > 0 && options->clara_rows < rows->n)
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "a precomputed matrix is searched whole; leave out `clara_rows`");
    return GLC_OK;
}

static glc_status check(const glc_data *data, const glc_kmedoids_options *options) {
    glc_context *ctx = data->ctx;
    GLC_TRY(glc_options_check_enum(ctx, "precomputed", options->precomputed, 1));
    GLC_TRY(check_form(data));
    const glc_kmeans_options common = {.k = options->k,
                                       .init = options->init,
                                       .start = options->start,
                                       .restarts = options->restarts,
                                       .max_iter = options->max_iter};
    GLC_TRY(glc_restarts_check(data, &common));
    GLC_TRY(check_weights(data, options->k));
    if (options->clara_samples == 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "clara_samples is 0, expected 1 or more");
    if (options->clara_rows > 0 && options->clara_rows < options->k)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "`clara_rows` is %zu, expected k = %u or more",
                        (size_t)options->clara_rows, options->k);
    return options->precomputed ? check_matrix(data, options) : GLC_OK;
}

typedef struct job {
    glc_data *data;
    glc_kmedoids_options options;
    size_t draws; /* for each sample; 0 without CLARA */
    glc_medoids trial, best;
    glc_medoids_fit fit; /* of the latest trial, in the result's memory */
    bool fit_is_best;
    glc_exact best_loss;
    glc_pam_outcome best_outcome;
    glc_full_result *result;
} job;

static size_t count_draws(const glc_kmedoids_options *options, size_t n) {
    if (options->clara_rows > 0) return options->clara_rows < n ? (size_t)options->clara_rows : 0;
    const size_t usual = SAMPLE_ROWS + SAMPLE_ROWS_PER_MEDOID * (size_t)options->k;
    return options->precomputed || n <= MOST_ROWS_SEARCHED_WHOLE || 2 * usual > n ? 0 : usual;
}

static void copy_medoids(glc_medoids *to, const glc_medoids *from) {
    memcpy(to->rows, from->rows, from->k * sizeof *from->rows);
}

/* The start that no draw decides. CLARA's first sample holds it, and so has k different rows. */
static glc_status take_fixed_start(job *j) {
    if (j->options.init != GLC_INIT_GIVEN) return glc_medoids_start(&j->best, GLC_INIT_FIRST, NULL);
    return glc_medoids_start_near(&j->best, j->data, j->options.start);
}

static glc_status search(job *j, uint64_t run, glc_pam_outcome *outcome) {
    glc_random random = glc_random_stream(j->options.seed, GLC_RANDOM_START, run);
    copy_medoids(&j->trial, &j->best);
    if (j->draws) return glc_pam_on_sample(&j->trial, &j->options, j->draws, &random, outcome);
    if (glc_init_is_random(j->options.init)) {
        const double begun = glc_now();
        GLC_TRY(glc_medoids_start(&j->trial, j->options.init, &random));
        j->result->seconds.init += glc_now() - begun;
    }
    return glc_pam(&j->trial, j->options.max_iter, outcome);
}

static glc_status search_and_keep_best(job *j, uint64_t run) {
    glc_pam_outcome outcome;
    GLC_TRY(search(j, run, &outcome));
    GLC_TRY(glc_medoids_assign(&j->trial, &j->fit));
    j->result->view.assignments++;
    j->fit_is_best = run == 0 || glc_exact_compare(&j->fit.loss, &j->best_loss) < 0;
    if (!j->fit_is_best) return GLC_OK;
    copy_medoids(&j->best, &j->trial);
    j->best_loss = j->fit.loss;
    j->best_outcome = outcome;
    return GLC_OK;
}

static uint64_t plan_runs(const job *j) {
    const glc_kmedoids_options *options = &j->options;
    if (j->draws && options->clara_rows == 0)
        glc_log(
            j->data->ctx, GLC_LOG_NOTE,
            "with over %d rows, CLARA searches samples of them; `clara_rows` of n or more searches "
            "every row, in quadratic time",
            MOST_ROWS_SEARCHED_WHOLE);
    if (j->draws) return (uint64_t)options->restarts * options->clara_samples;
    return glc_restarts_count(j->data, options->init, options->restarts);
}

static glc_status add_details(job *j) {
    const glc_frame *frame = &j->data->frame;
    const size_t k = j->best.k;
    glc_kmedoids_details *details =
        glc_result_add_details(j->data->ctx, j->result, sizeof *details + k * sizeof(uint64_t));
    if (!details) return GLC_ERR_MEMORY;
    uint64_t *medoids = (uint64_t *)(details + 1);
    for (size_t m = 0; m < k; m++) medoids[m] = glc_data_input_row(j->data, j->best.rows[m]);
    const int length_exponent = glc_frame_length_exponent(frame);
    *details = (glc_kmedoids_details){
        .rows = medoids,
        .loss = ldexp(glc_exact_to_double(&j->fit.loss),
                      length_exponent - ilogb(frame->inverse_weight_unit)),
        .bic = NAN,
        .medoid_silhouette = j->best.precomputed ? glc_medoids_silhouette(&j->best) : NAN,
        .swaps = j->best_outcome.swaps,
        .clara_rows = j->draws};
    if (j->best.precomputed) return GLC_OK;
    return glc_medoids_bic(j->data, &j->best, &j->fit, length_exponent, &details->bic);
}

static glc_status complete(job *j) {
    if (!j->fit_is_best) GLC_TRY(glc_medoids_assign(&j->best, &j->fit));
    GLC_TRY(add_details(j));
    glc_full_model *model = &j->result->model;
    const size_t columns = j->best.precomputed ? j->best.k : 0; /* models/kmedoids.c reads them */
    GLC_TRY(glc_model_set_algorithm(j->data->ctx, model, GLC_ALGORITHM_KMEDOIDS, columns));
    for (size_t m = 0; m < columns; m++) model->parameters[m] = (double)j->best.rows[m];
    j->result->view.iterations = j->best_outcome.passes;
    j->result->view.converged = j->best_outcome.converged;
    return glc_result_complete(j->result, j->data, &j->fit.inertia);
}

static glc_status run(job *j) {
    glc_data *data = j->data;
    const size_t k = j->options.k;
    const double begun = glc_now();
    GLC_TRY(glc_result_create_for(data, k, &j->result));
    j->fit = (glc_medoids_fit){j->result->labels, .centers = j->result->model.working_centers};
    j->trial = j->best = (glc_medoids){data->points, j->options.precomputed, k, NULL};
    j->trial.rows = glc_alloc(data->ctx, k, sizeof(size_t));
    j->best.rows = glc_alloc(data->ctx, k, sizeof(size_t));
    if (!j->trial.rows || !j->best.rows) return GLC_ERR_MEMORY;

    GLC_TRY(take_fixed_start(j));
    const uint64_t runs = plan_runs(j);
    for (uint64_t r = 0; r < runs; r++) GLC_TRY(search_and_keep_best(j, r));
    GLC_TRY(complete(j));
    glc_seconds *seconds = &j->result->seconds;
    seconds->fit = glc_now() - begun - seconds->init;
    seconds->assign = seconds->readback = seconds->update = -1;
    return GLC_OK;
}

/* The k of a k-means fit that takes about as long, for the engine's chooser. */
static size_t comparable_k(const job *j) {
    if (j->options.precomputed) return 1;
    const size_t n = j->data->rows.n;
    return j->options.k + (j->draws ? j->draws * j->draws / n * j->options.clara_samples : n);
}

glc_status glc_kmedoids(glc_data *data, const glc_kmedoids_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    GLC_TRY(glc_data_check_finished(data));
    job j = {.data = data, .options = defaults};
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    GLC_TRY(check(data, &j.options));
    j.draws = count_draws(&j.options, data->rows.n);

    glc_data_add_work(data, (j.options.restarts - 1.0) * (double)comparable_k(&j));
    double upload_seconds = 0;
    GLC_TRY(glc_data_enter(data, comparable_k(&j), &upload_seconds));
    if (j.options.precomputed && data->points->engine->id == GLC_ENGINE_RASTER)
        glc_log(data->ctx, GLC_LOG_NOTE,
                "a precomputed matrix leaves the raster engine no distances to measure, so the CPU "
                "does the work");
    const glc_status status = run(&j);
    glc_engine_leave(data->ctx);
    free(j.trial.rows);
    free(j.best.rows);
    return glc_result_hand_over(status, GLC_ALGORITHM_KMEDOIDS, j.result, upload_seconds, out);
}
