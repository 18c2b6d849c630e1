#include "library/methods/restarts.h"

#include "library/core/distance/metric.h"
#include "library/core/options.h"

#include <math.h>

static const char *describe_kept_rows(const glc_data *data) {
    if (data->input.total - data->kept.total > data->all_zero_rows)
        return " without a missing value; try `GLC_MISSING_MEAN`";
    if (data->all_zero_rows == 0) return "";
    return data->rows.metric == GLC_METRIC_PEARSON ? " that are not constant"
                                                   : " that are not all zeros";
}

glc_status glc_restarts_check(const glc_data *data, const glc_kmeans_options *options) {
    glc_context *ctx = data->ctx;
    GLC_TRY(glc_options_check_enum(ctx, "init", options->init, GLC_INIT_GIVEN));
    const size_t most = glc_min(data->kept.total, GLC_MAX_CLUSTERS);
    if (options->k == 0 || options->k > most)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "k is %u, expected 1..%zu%s%s", options->k, most,
                        most == data->kept.total ? ", the number of rows" : "",
                        most == data->kept.total ? describe_kept_rows(data) : "");
    if (options->restarts == 0 || options->max_iter == 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "%s is 0, expected 1 or more",
                        options->restarts ? "max_iter" : "restarts");
    if (!(options->tol >= 0) || isinf(options->tol))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "tol is %g, expected a finite number, 0 or more",
                        options->tol);
    return glc_start_check(data, options->init, options->start, options->k);
}

uint32_t glc_restarts_count(const glc_data *data, glc_init init, uint32_t restarts) {
    const bool random = init == GLC_INIT_KMEANSPP || init == GLC_INIT_RANDOM;
    if (!random && restarts > 1)
        glc_log(data->ctx, GLC_LOG_NOTE,
                "this `init` always gives the same start, so it is run only once, whatever "
                "`restarts` says");
    return random ? restarts : 1;
}

void glc_restarts_transfer(glc_tape tape, uint32_t *done, uint32_t runs, uint32_t wanted,
                           glc_result *result) {
    glc_tape_count(tape, done, 0, runs);
    if (*done == 0) return;
    glc_tape_size(tape, &result->k, 1, wanted);
    glc_tape_count(tape, &result->iterations, 0, UINT32_MAX);
    glc_tape_count(tape, &result->assignments, 0, UINT32_MAX);
    glc_tape_flag(tape, &result->converged);
}

glc_status glc_check_missing_clusters(const glc_data *data, uint32_t wanted,
                                      const glc_result *result) {
    if (result->k < wanted) GLC_TRY(glc_rounding_check_distinct(data->rounding));
    if (result->k < wanted)
        glc_log(data->ctx, GLC_LOG_WARNING,
                "the data has only %zu distinct %s%s%s, so there %s %zu cluster%s, not %u",
                result->k, glc_metric_is_angular(data->rows.metric) ? "direction" : "row",
                result->k == 1 ? "" : "s", data->rows.weights ? " of positive weight" : "",
                result->k == 1 ? "is" : "are", result->k, result->k == 1 ? "" : "s", wanted);
    size_t empty = 0;
    for (size_t c = 0; c < result->k; c++) empty += result->sizes[c] == 0;
    if (empty > 0)
        glc_log(data->ctx, GLC_LOG_WARNING, "%zu of the %zu clusters ended without rows", empty,
                result->k);
    return GLC_OK;
}
