/* What k-medoids refuses. */
#include "library/core/options.h"
#include "library/data/distance_matrix.h"
#include "library/methods/kmedoids/medoids.h"
#include "library/methods/restarts.h"

static glc_status check_form(const glc_data *data) {
    if (glc_is_sparse(&data->rows))
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT, "kmedoids takes dense rows alone");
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

glc_status glc_medoids_check(const glc_data *data, const glc_kmedoids_options *options) {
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
