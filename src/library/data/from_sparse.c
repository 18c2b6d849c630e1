/* A data set of sparse rows. Its frame is the identity, since a shift would fill the zeros in. */
#include "library/core/group.h"
#include "library/data/directions.h"
#include "library/data/intake.h"
#include "library/data/joint.h"

static glc_status check_options(glc_context *ctx, const glc_data_options *options) {
    if (options->metric != GLC_METRIC_COSINE)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "sparse rows are compared by cosine; set metric to GLC_METRIC_COSINE");
    if (options->scale != GLC_SCALE_NONE || options->shift || options->unit != 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "sparse rows take no scale, shift or unit; leave those at their defaults");
    if (options->missing == GLC_MISSING_MEAN)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "sparse rows cannot be filled in with means; use GLC_MISSING_DROP");
    return GLC_OK;
}

static glc_status list_dropped(glc_data *data, size_t n) {
    data->dropped = glc_alloc(data->ctx, n - data->rows.n, sizeof *data->dropped);
    if (!data->dropped) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < n; i++) {
        const size_t kept = i - data->dropped_count;
        if (kept == data->rows.n || data->sparse.sources[kept] != i)
            data->dropped[data->dropped_count++] = i;
    }
    return GLC_OK;
}

static glc_status fill(glc_data *data, const glc_sparse_matrix *x, const double *weights) {
    glc_context *ctx = data->ctx;
    const glc_sparse_source source = {x, &data->frame, 0, data->missing, weights};
    GLC_TRY(glc_sparse_normalize(ctx, &source, &data->sparse, &data->rows));
    GLC_TRY(list_dropped(data, x->n));
    data->zero_rows = data->sparse.zero_rows;
    if (data->rows.n == 0 && data->zero_rows == 0)
        return glc_fail(ctx, GLC_ERR_DATA, "%s",
                        x->n ? "every row has a missing value" : "there are no rows");
    GLC_TRY(glc_joint_count_rows(data));
    GLC_TRY(glc_data_report_zero_rows(data));
    if (weights) GLC_TRY(glc_intake_pick_weights(data, weights, data->sparse.sources));
    return glc_data_finish(data);
}

glc_status glc_data_from_sparse(glc_context *ctx, const glc_sparse_matrix *x, const double *weights,
                                const glc_data_options *given, glc_data **out) {
    if (out) *out = NULL;
    if (!ctx || !ctx->open || !out) return GLC_ERR_ARGUMENT;
    GLC_TRY(glc_refuse_ranks(ctx, "a data set of sparse rows"));
    GLC_TRY(glc_sparse_check(ctx, x, 0));
    glc_data_options options = {.metric = GLC_METRIC_COSINE};
    if (given) GLC_TRY(glc_data_options_read(ctx, glc_min(x->d, GLC_MAX_COLUMNS), given, &options));
    GLC_TRY(check_options(ctx, &options));

    glc_data *data = NULL;
    glc_status status = glc_data_start(ctx, x->d, &options, &data);
    if (status == GLC_OK) status = fill(data, x, weights);
    if (status == GLC_OK)
        *out = data;
    else
        glc_data_destroy(data);
    return status;
}
