/* The batch map. An epoch labels each row with its nearest node, then moves every node to
 *
 *     sum over rows of h(node, label) x weight x row / sum over rows of h(node, label) x weight
 *
 * where h is a Gaussian of the distance on the grid. Rows of one label share their h, so the engine
 * only keeps k-means' exact sums, and the host smooths those. */
#include "library/core/distance/rule.h"
#include "library/core/distance/sphere.h"
#include "library/core/options.h"
#include "library/methods/restarts.h"
#include "library/methods/som/quality.h"
#include "library/methods/start/start.h"
#include "library/os/os.h"

#include <glcluster/som.h>

#include <math.h>
#include <stdlib.h>

static const glc_som_options defaults = {.columns = 10,
                                         .rows = 10,
                                         .init = GLC_INIT_RANDOM,
                                         .restarts = 1,
                                         .epochs = 30,
                                         .last_width = 1};

void glc_som_options_init(glc_som_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    glc_som_options options;
    glc_grid grid;
    size_t k;
    float *nodes;
    double *sums; /* k x (d + 1) */
    float *dist2; /* of the best run */
    glc_exact best_inertia;
    glc_full_result *result;
} job;

static glc_status check_widths(glc_context *ctx, const glc_som_options *options) {
    const double first = options->first_width;
    const double last = options->last_width;
    if (!(first >= 0 && last >= 0) || isinf(first) || isinf(last))
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "the widths are %g and %g, expected finite numbers, 0 or more", first,
                        last);
    if (first == 0 || first >= last) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "the neighborhood would grow from %g to %g; lower `last_width` or raise "
                    "`first_width`",
                    first, last);
}

static glc_status check_options(const glc_data *data, const glc_som_options *options) {
    glc_context *ctx = data->ctx;
    GLC_TRY(glc_options_check_enum(ctx, "topology", options->topology, GLC_TOPOLOGY_HEXAGONAL));
    GLC_TRY(glc_options_check_enum(ctx, "init", options->init, GLC_INIT_GIVEN));
    if (glc_is_sparse(&data->rows))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "som needs dense rows; kmeans takes sparse ones");
    if (data->rows.metric == GLC_METRIC_RMSD)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "som averages rows, which `GLC_METRIC_RMSD` does not allow; use kcenters");
    const uint64_t nodes = (uint64_t)options->columns * options->rows;
    if (nodes == 0 || nodes > GLC_MAX_CLUSTERS)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "the grid is %u x %u, expected 1..%d nodes",
                        options->columns, options->rows, GLC_MAX_CLUSTERS);
    if (options->restarts == 0 || options->epochs == 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "%s is 0, expected 1 or more",
                        options->restarts ? "epochs" : "restarts");
    GLC_TRY(check_widths(ctx, options));
    return glc_start_check(data, options->init, options->start, (uint32_t)nodes);
}

static glc_status place_nodes(job *j, uint32_t restart) {
    const bool given = j->options.init == GLC_INIT_GIVEN;
    const size_t d = j->data->rows.d;
    glc_start start = {.wanted = given ? j->k : glc_min(j->k, j->data->rows.n),
                       .centers = j->nodes};
    glc_random random = glc_random_stream(j->options.seed, GLC_RANDOM_START, restart);
    GLC_TRY(glc_start_choose(j->data, j->options.init, j->options.start, &random, &start));
    for (size_t i = start.count * d; i < j->k * d; i++) j->nodes[i] = j->nodes[i - start.count * d];
    return GLC_OK;
}

static double width_at(const job *j, uint32_t epoch) {
    const double last = j->options.last_width;
    const double half_side = 0.5 * (double)glc_max(j->grid.columns, j->grid.rows);
    const double first =
        j->options.first_width > 0 ? j->options.first_width : fmax(half_side, last);
    const uint32_t left = j->options.epochs - 1 - epoch;
    return left == 0 ? last : last + (first - last) * left / (j->options.epochs - 1);
}

/* A node that no row reaches stays where it is, as does one whose rows' directions cancel. */
static void move_node(const glc_rows *rows, const double *sums, float *node) {
    const double weight = sums[rows->d];
    if (weight == 0) return;
    if (glc_metric_is_angular(rows->metric))
        (void)glc_normalize(sums, rows->d, node);
    else
        for (size_t j = 0; j < rows->d; j++) node[j] = glc_working_float(sums[j] / weight);
}

static glc_status move_nodes(job *j, glc_fit *fit, double width) {
    const glc_fit_ops *ops = fit->points->engine->fit;
    const glc_rows *rows = &j->data->rows;
    const double begun = glc_now();
    GLC_TRY(ops->read_sums(fit, j->sums));
    GLC_TRY(glc_grid_smooth(j->data->ctx, &j->grid, width, rows->d + 1, j->sums));
    for (size_t c = 0; c < j->k; c++)
        move_node(rows, j->sums + c * (rows->d + 1), j->nodes + c * rows->d);
    GLC_TRY(ops->set_centers(fit, j->nodes));
    fit->update_seconds += glc_now() - begun;
    return GLC_OK;
}

static glc_status train(job *j, glc_fit *fit) {
    const glc_fit_ops *ops = fit->points->engine->fit;
    glc_assignment assignment;
    for (uint32_t epoch = 0; epoch < j->options.epochs; epoch++) {
        GLC_TRY(ops->assign(fit, &assignment));
        GLC_TRY(move_nodes(j, fit, width_at(j, epoch)));
        GLC_TRY(glc_report(j->data->ctx, "epoch", epoch + 1, j->options.epochs));
    }
    return ops->assign(fit, &assignment);
}

static glc_status train_and_keep_best(job *j, glc_fit *fit, uint32_t restart) {
    const glc_fit_ops *ops = fit->points->engine->fit;
    GLC_TRY(train(j, fit));
    glc_full_result *result = j->result;
    result->view.assignments += j->options.epochs + 1;
    result->seconds.assign += fit->assign_seconds;
    result->seconds.readback += fit->readback_seconds;
    result->seconds.update += fit->update_seconds;
    if (restart > 0) {
        glc_exact inertia;
        GLC_TRY(ops->measure(fit, &inertia, NULL));
        if (glc_exact_compare(&inertia, &j->best_inertia) >= 0) return GLC_OK;
    }
    memcpy(result->model.working_centers, j->nodes, j->k * j->data->rows.d * sizeof *j->nodes);
    GLC_TRY(ops->measure(fit, &j->best_inertia, j->dist2));
    return ops->read_labels(fit, result->labels);
}

static glc_status run_restart(job *j, uint32_t restart) {
    const glc_fit_ops *ops = j->data->points->engine->fit;
    const double begun = glc_now();
    GLC_TRY(place_nodes(j, restart));
    const double started = glc_now();
    glc_fit *fit = NULL;
    glc_status status = ops->create(j->data->points, j->nodes, j->k, &fit);
    if (status == GLC_OK) status = train_and_keep_best(j, fit, restart);
    ops->destroy(fit);
    j->result->seconds.init += started - begun;
    j->result->seconds.fit += glc_now() - started;
    return status;
}

static glc_status run(job *j) {
    glc_data *data = j->data;
    GLC_TRY(glc_result_create_for(data, j->k, &j->result));
    j->nodes = glc_alloc(data->ctx, j->k * data->rows.d, sizeof *j->nodes);
    j->sums = glc_alloc(data->ctx, j->k * (data->rows.d + 1), sizeof *j->sums);
    j->dist2 = glc_alloc(data->ctx, data->rows.n, sizeof *j->dist2);
    if (!j->nodes || !j->sums || !j->dist2) return GLC_ERR_MEMORY;

    const uint32_t runs = glc_restarts_count(data, j->options.init, j->options.restarts);
    for (uint32_t restart = 0; restart < runs; restart++) GLC_TRY(run_restart(j, restart));

    const double trained = glc_now();
    j->result->view.iterations = j->options.epochs;
    j->result->view.converged = true;
    GLC_TRY(glc_som_judge(data, &j->grid, j->dist2, j->result));
    GLC_TRY(glc_result_complete(j->result, data, &j->best_inertia));
    j->result->seconds.fit += glc_now() - trained;
    return GLC_OK;
}

glc_status glc_som(glc_data *data, const glc_som_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    GLC_TRY(glc_data_check_finished(data));
    job j = {.data = data, .options = defaults};
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    GLC_TRY(check_options(data, &j.options));
    j.grid =
        (glc_grid){j.options.columns, j.options.rows, j.options.topology == GLC_TOPOLOGY_HEXAGONAL};
    j.k = glc_grid_nodes(&j.grid);

    const double fits = j.options.restarts * (double)j.options.epochs / defaults.epochs;
    glc_data_add_work(data, fmax(fits - 1, 0) * (double)j.k);
    double upload_seconds = 0;
    GLC_TRY(glc_data_enter(data, j.k, &upload_seconds));
    const glc_status status = run(&j);
    glc_engine_leave(data->ctx);
    free(j.nodes);
    free(j.sums);
    free(j.dist2);
    return glc_result_hand_over(status, GLC_ALGORITHM_SOM, j.result, upload_seconds, out);
}
