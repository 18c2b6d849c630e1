/* Flocking as the caller sees it (Cetin and Haciomeroglu 2013, section 3.9): the rows find their
 * kin, fly, and are clustered by k-means on their final positions. */
#include "library/core/options.h"
#include "library/engines/choose.h"
#include "library/methods/flock/flight.h"
#include "library/methods/flock/kin.h"
#include "library/methods/partition.h"
#include "library/os/os.h"

#include <glcluster/kmeans.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KMEANS_RESTARTS = 10 };

static const glc_flock_options defaults = {.k = 8, .steps = 200};

void glc_flock_options_init(glc_flock_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    glc_flock_options options;
    const glc_engine_ops *engine;
    glc_kin kin;
    double *positions;  /* x, y and z of each kept row */
    glc_result *flocks; /* k-means on those */
    glc_full_result *result;
} job;

static glc_status check_job(const glc_data *data, const glc_flock_options *options) {
    glc_context *ctx = data->ctx;
    const glc_rows *rows = &data->rows;
    if (rows->metric != GLC_METRIC_COSINE)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "flocking needs data under the cosine metric");
    if (rows->weights)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "flocking takes no weights; k-means does");
    if (ctx->options.profile == GLC_PROFILE_2007)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "flocking needs integer textures, which `GLC_PROFILE_2007` lacks");
    if (rows->n > GLC_MAX_FLOCK_ROWS)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "flocking compares all pairs, so it takes at most %d rows, not %zu; use "
                        "k-means, or a sample",
                        GLC_MAX_FLOCK_ROWS, rows->n);
    if (options->k == 0 || options->k > rows->n)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "k is %u, expected 1..%zu, the number of rows",
                        options->k, rows->n);
    if (options->steps == 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "steps is 0, expected 1 or more");
    return GLC_OK;
}

static glc_status find_kin(job *j) {
    const glc_rows *rows = &j->data->rows;
    /* More than half of an average flock would tie the flocks together. */
    const size_t choices = glc_max(1, glc_min(GLC_BOID_CHOICES, rows->n / j->options.k / 2));
    GLC_TRY(glc_kin_find(j->data->ctx, rows, choices, &j->kin));
    size_t loners = 0;
    for (size_t i = 0; i < rows->n; i++) loners += j->kin.starts[i] == j->kin.starts[i + 1];
    if (loners > 0)
        glc_log(j->data->ctx, GLC_LOG_NOTE,
                "%zu of the %zu rows resemble%s no other, so chance decides where %s", loners,
                rows->n, loners == 1 ? "s" : "", loners == 1 ? "it goes" : "they go");
    return GLC_OK;
}

static glc_status read_flocks(job *j) {
    const glc_matrix positions = {j->positions, j->data->rows.n, 3, 0, GLC_FLOAT64};
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = j->options.k;
    options.seed = j->options.seed;
    options.restarts = KMEANS_RESTARTS;
    glc_data *places = NULL;
    GLC_TRY(glc_data_from_matrix(j->data->ctx, &positions, NULL, NULL, &places));
    places->engine = j->engine;
    const glc_status status = glc_kmeans(places, &options, &j->flocks);
    glc_data_destroy(places);
    return status;
}

static glc_status make_result(job *j) {
    const glc_data *data = j->data;
    GLC_TRY(glc_result_create_on(data, j->engine, j->flocks->k, &j->result));
    memcpy(j->result->labels, j->flocks->labels, data->rows.n * sizeof *j->result->labels);
    j->result->view.iterations = j->options.steps;
    j->result->view.converged = true;
    glc_exact inertia;
    GLC_TRY(glc_partition_update(data, j->result, &inertia));
    return glc_result_complete(j->result, data, &inertia);
}

static glc_status add_details(const job *j) {
    const size_t count = 3 * j->result->view.n;
    glc_flock_details *details =
        glc_result_add_details(j->data->ctx, j->result, sizeof *details + count * sizeof(double));
    if (!details) return GLC_ERR_MEMORY;
    double *positions = (double *)(details + 1);
    const double *next = j->positions;
    for (size_t i = 0; i < count; i++) positions[i] = j->result->labels[i / 3] < 0 ? NAN : *next++;
    details->positions = positions;
    return GLC_OK;
}

static glc_status run(job *j) {
    glc_context *ctx = j->data->ctx;
    j->positions = glc_alloc(ctx, 3 * j->data->rows.n, sizeof *j->positions);
    if (!j->positions) return GLC_ERR_MEMORY;
    const double begun = glc_now();
    GLC_TRY(find_kin(j));
    const double started = glc_now();
    GLC_TRY(glc_fly(ctx, glc_boids_on(j->engine), &j->kin, &j->options, j->positions));
    GLC_TRY(read_flocks(j));
    GLC_TRY(make_result(j));
    GLC_TRY(add_details(j));
    j->result->seconds = (glc_seconds){.init = started - begun,
                                       .fit = glc_now() - started,
                                       .assign = -1,
                                       .readback = -1,
                                       .update = -1};
    return GLC_OK;
}

static const glc_engine_ops *choose_engine(glc_context *ctx, size_t n, size_t steps) {
    if (glc_engine_named(ctx)) return glc_engine_named(ctx);
    ctx->draws += 4.0 * (double)steps;
    ctx->fragments += (double)n * (double)n * (double)steps;
    if (glc_raster_suits(ctx, &(glc_rows){.n = n, .d = 4})) return &glc_raster_engine;
    return glc_flock_suits_gpu(ctx, n, steps) ? &glc_compute_engine : &glc_cpu_engine;
}

glc_status glc_flock(glc_data *data, const glc_flock_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    GLC_TRY(glc_data_check_finished(data));
    job j = {.data = data, .options = defaults};
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    GLC_TRY(check_job(data, &j.options));

    j.engine = choose_engine(data->ctx, data->rows.n, j.options.steps);
    GLC_TRY(glc_engine_enter(data->ctx));
    const glc_status status = run(&j);
    glc_engine_leave(data->ctx);
    glc_kin_free(&j.kin);
    free(j.positions);
    glc_result_destroy(j.flocks);
    return glc_result_hand_over(status, GLC_ALGORITHM_FLOCK, j.result, 0, out);
}
