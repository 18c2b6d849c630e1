/* What k-medoids refuses. */
#include "cluster/kmedoids/medoids.h"
#include "cluster/restarts.h"
#include "core/options.h"

static glc_status check_form(const glc_data *data) {
    if (glc_is_sparse(&data->rows))
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT, "kmedoids takes dense rows alone");
    if (data->rows.metric != GLC_METRIC_RMSD) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                    "kmedoids cannot measure --metric rmsd; use kcenters, or give it the matrix of "
                    "distances with --precomputed");
}

static glc_status check_weights(const glc_data *data, uint32_t k) {
    size_t usable = 0;
    for (size_t i = 0; i < data->rows.n && usable < k; i++)
        usable += glc_weight(&data->rows, i) > 0;
    if (usable == k) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                    "k is %u, expected 1..%zu, the number of rows of positive weight", k, usable);
}

static bool is_as_given(const glc_data *data) {
    for (size_t j = 0; j < data->rows.d; j++)
        if (data->frame.columns[j].shift != 0) return false;
    return data->rows.metric == GLC_METRIC_EUCLIDEAN && data->scale == GLC_SCALE_NONE &&
           data->missing == GLC_MISSING_ERROR;
}

GLC_WIDE static bool has_negative(const float *row, size_t d) {
    int found = 0;
    for (size_t j = 0; j < d; j++) found |= row[j] < 0;
    return found;
}

static glc_status check_distances(const glc_data *data) {
    const glc_rows *rows = &data->rows;
    size_t bad = rows->n;
#pragma omp parallel for num_threads(glc_threads_for(data->ctx, rows->n * rows->n))                \
    reduction(min                                                                                  \
              : bad)
    for (size_t i = 0; i < rows->n; i++)
        if (i < bad && (glc_row(rows, i)[i] != 0 || has_negative(glc_row(rows, i), rows->d)))
            bad = i;
    if (bad == rows->n) return GLC_OK;
    const float *row = glc_row(rows, bad);
    size_t j = 0;
    while (j == bad ? row[j] == 0 : row[j] >= 0) j++;
    return glc_fail(data->ctx, GLC_ERR_DATA, "row %zu, %s: %g %s", bad + 1,
                    glc_frame_label(&data->frame, j).text, glc_frame_undo(&data->frame, j, row[j]),
                    j == bad ? "is the row's distance to itself, expected 0; similarities must "
                               "first be turned into distances"
                             : "is negative, expected a distance");
}

static glc_status check_matrix(const glc_data *data, const glc_kmedoids_options *options) {
    const glc_rows *rows = &data->rows;
    if (!is_as_given(data))
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "precomputed distances are used as they are: with a shift of zeros, and no "
                        "metric, scale or rule for missing values");
    if (rows->n != rows->d)
        return glc_fail(data->ctx, GLC_ERR_DATA,
                        "the matrix has %zu rows of %zu columns, expected a square%s", rows->n,
                        rows->d,
                        rows->d == rows->n + 1   ? "; if the first column is names, use --ignore 1"
                        : rows->n == rows->d + 1 ? "; if the first row is names, use --header yes"
                                                 : "");
    if (options->clara_rows > 0 && options->clara_rows < rows->n)
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "a precomputed matrix is searched whole; leave out --clara-rows");
    return check_distances(data);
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
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "--clara-rows is %zu, expected k = %u or more",
                        (size_t)options->clara_rows, options->k);
    return options->precomputed ? check_matrix(data, options) : GLC_OK;
}
