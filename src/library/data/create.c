/* A data set's life: made, filled from dense or sparse rows, finished and destroyed. */
#include "library/core/distance/rule.h"
#include "library/core/extremes.h"
#include "library/core/group.h"
#include "library/core/options.h"
#include "library/core/store.h"
#include "library/data/categories.h"
#include "library/data/collective.h"
#include "library/data/data.h"
#include "library/data/intake.h"
#include "library/data/matrix.h"
#include "library/data/scale.h"
#include "library/os/threads.h"

#include <math.h>
#include <stdlib.h>

static const glc_data_options defaults = {0};

void glc_data_options_init(glc_data_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

glc_status glc_data_options_read(glc_context *ctx, size_t d, const glc_data_options *given,
                                 glc_data_options *options) {
    *options = defaults;
    GLC_TRY(glc_options_read(ctx, options, sizeof *options, given));
    GLC_TRY(glc_options_check_enum(ctx, "scale", options->scale, GLC_SCALE_ROBUST));
    GLC_TRY(glc_options_check_enum(ctx, "missing", options->missing, GLC_MISSING_MEDIAN));
    if (!glc_missing_is_rule(options->missing))
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "missing is %u, GLC_MISSING_AS_FITTED, which is only for predicting",
                        options->missing);
    GLC_TRY(glc_options_check_enum(ctx, "metric", options->metric, GLC_LAST_METRIC));
    GLC_TRY(glc_options_check_enum(ctx, "mapped", options->mapped, 1));
    GLC_TRY(glc_check_columns(ctx, d));
    GLC_TRY(glc_categories_check(ctx, d, options->categories));
    return glc_frame_check_metric(ctx, d, options);
}

/* Destroy `*out` after a failure too. */
static glc_status start_empty(glc_context *ctx, size_t d, const glc_data_options *options,
                              glc_data **out) {
    glc_data *data = *out = glc_alloc(ctx, 1, sizeof *data);
    if (!data) return GLC_ERR_MEMORY;
    *data = (glc_data){.ctx = ctx,
                       .scale = options->scale,
                       .missing = options->missing,
                       .is_mapped = options->mapped,
                       .doubles.wanted = options->keep_doubles != 0,
                       .rows = {.d = d, .stride = d, .metric = options->metric}};
    GLC_TRY(glc_frame_init(ctx, &data->frame, d, options));
    GLC_TRY(glc_rounding_create(ctx, &data->frame, &data->rounding));
    return glc_intake_create(data);
}

static glc_status destroy_on_failure(glc_status status, glc_data **data) {
    if (status == GLC_OK) return status;
    glc_data_destroy(*data);
    *data = NULL;
    return status;
}

glc_status glc_data_create(glc_context *ctx, size_t d, const glc_data_options *options,
                           glc_data **out) {
    if (out) *out = NULL;
    if (!ctx || !ctx->open || !out) return GLC_ERR_ARGUMENT;
    glc_data_options checked;
    GLC_TRY(glc_data_options_read(ctx, d, options, &checked));
    GLC_TRY(destroy_on_failure(start_empty(ctx, d, &checked, out), out));
    (*out)->box = glc_alloc(ctx, 2 * d, sizeof *(*out)->box);
    return destroy_on_failure((*out)->box ? GLC_OK : GLC_ERR_MEMORY, out);
}

static void close_intake(glc_data *data) {
    glc_intake_destroy(data->intake);
    data->intake = NULL;
    glc_spool_clear(&data->spool);
}

static glc_status check_open(const glc_data *data) {
    if (!data) return GLC_ERR_ARGUMENT;
    if (data->intake) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_ARGUMENT, "the data set is finished, or has failed");
}

static glc_status append(glc_data *data, const glc_matrix *rows, const double *weights) {
    GLC_TRY(glc_matrix_check(data->ctx, rows, "the data"));
    if (rows->d != data->rows.d)
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT, "these rows have %zu columns, expected %zu",
                        rows->d, data->rows.d);
    if (glc_has_ranks(data->ctx)) return glc_spool_append(data->ctx, &data->spool, rows, weights);
    GLC_TRY(glc_doubles_append(data->ctx, &data->doubles, &data->frame, rows));
    return glc_intake_append(data, rows, weights);
}

glc_status glc_data_append(glc_data *data, const glc_matrix *rows, const double *weights) {
    GLC_TRY(check_open(data));
    const glc_status status = append(data, rows, weights);
    if (status != GLC_OK) close_intake(data);
    return status;
}

static glc_status finish_weights(glc_data *data) {
    glc_rows *rows = &data->rows;
    rows->weights = data->weights;
    data->total_weight = (double)data->kept.total;
    if (!rows->weights) return GLC_OK;
    GLC_TRY(glc_group_sum(data->ctx, &data->flushed_weights, 1));
    if (data->flushed_weights > 0)
        glc_log(data->ctx, GLC_LOG_WARNING,
                "weights below %.1e are too small beside the largest, and count as zero; rows "
                "affected: %zu",
                0x1p-40 / data->frame.inverse_weight_unit, (size_t)data->flushed_weights);
    (void)glc_find_range(data->ctx, rows->weights, rows->n, 1, 1, &rows->weight_range);
    double total = 0;
    for (size_t i = 0; i < rows->n; i++) {
        if (i % 4096 == 0) glc_store_pace(4096 * sizeof *rows->weights);
        total += rows->weights[i];
    }
    GLC_TRY(glc_group_sum_doubles(data->ctx, &total, 1));
    data->total_weight = total;
    if (total > 0) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_DATA, "every weight is zero; at least one must be positive");
}

static void center_rows(void *user, size_t first, size_t end) {
    const glc_data *data = user;
    const size_t d = data->rows.d;
    for (size_t i = first; i < end; i++) {
        glc_pace_rows(&data->rows, 1);
        glc_center_atoms(data->values + i * d, d);
    }
}

static void center_conformations(glc_data *data) {
    const size_t n = data->rows.n;
    const size_t d = data->rows.d;
    glc_parallel_for(glc_threads_for(data->ctx, 4 * n * d), n, GLC_ANY_CHUNK, center_rows, data);
    (void)glc_find_range(data->ctx, data->values, n, d, d, &data->rows.x_range);
}

static glc_status check_some_rows(const glc_data *data) {
    if (data->kept.total > 0) return GLC_OK;
    if (data->all_zero_rows > 0) return glc_data_report_zero_rows(data);
    return glc_fail(data->ctx, GLC_ERR_DATA, "%s",
                    data->input.total ? "every row has a missing value; use `GLC_MISSING_MEAN`, or "
                                        "leave out the emptiest columns"
                                      : "there are no rows");
}

static glc_status keep_extremes(glc_data *data) {
    glc_frame *frame = &data->frame;
    if (!data->box || frame->metric == GLC_METRIC_RMSD) return GLC_OK;
    GLC_TRY(glc_group_extremes(data->ctx, frame->d, data->box));
    frame->extremes = glc_alloc(data->ctx, 2 * frame->d, sizeof *frame->extremes);
    if (!frame->extremes) return GLC_ERR_MEMORY;
    for (size_t j = 0; j < 2 * frame->d; j++)
        frame->extremes[j] = glc_frame_out(frame, j % frame->d, data->box[j]);
    return GLC_OK;
}

/* One rank may borrow its rows while another copies, but only if none fills, scales or turns. */
static glc_status settle_rows(glc_data *data) {
    const bool borrowed = data->rows.x != NULL;
    if (!borrowed) GLC_TRY(glc_intake_finish(data));
    GLC_TRY(glc_collective_count_rows(data));
    GLC_TRY(check_some_rows(data));
    GLC_TRY(glc_rounding_share(data->rounding));
    GLC_TRY(glc_rounding_warn_of_flushing(data->rounding, &data->rows));
    if (!borrowed) GLC_TRY(glc_data_fill_and_scale(data));
    if (!borrowed) GLC_TRY(glc_data_keep_directions(data));
    if (data->rows.metric == GLC_METRIC_RMSD) center_conformations(data);
    glc_doubles_finish(&data->doubles, &data->frame, &data->rows, data->dropped,
                       data->dropped_count);
    GLC_TRY(finish_weights(data));
    GLC_TRY(keep_extremes(data));
    return glc_collective_ranges(data);
}

/* A rank without rows must still know that rows have weights, as they are drawn differently. */
static glc_status begin_on_ranks(glc_data *data, const glc_matrix *x, const double *weights) {
    bool weighted = false;
    GLC_TRY(glc_collective_begin(data, x, weights, &weighted));
    if (!weighted || x->n > 0) return GLC_OK;
    data->weights = glc_store_alloc(data->ctx, 1, sizeof *data->weights);
    return data->weights ? GLC_OK : GLC_ERR_MEMORY;
}

static glc_status take_spool(glc_data *data) {
    const glc_spool *spool = &data->spool;
    const glc_matrix x = {spool->values, spool->n, data->rows.d, 0, spool->type};
    GLC_TRY(begin_on_ranks(data, &x, spool->weights));
    GLC_TRY(glc_intake_append(data, &x, spool->weights));
    glc_spool_clear(&data->spool);
    return GLC_OK;
}

glc_status glc_data_finish(glc_data *data) {
    if (!data) return GLC_ERR_ARGUMENT;
    glc_status status = check_open(data);
    if (status == GLC_OK && glc_has_ranks(data->ctx)) status = take_spool(data);
    if (status == GLC_OK) status = settle_rows(data);
    close_intake(data);
    status = glc_group_agree(data->ctx, status, NULL);
    data->finished |= status == GLC_OK;
    return status;
}

static glc_status watch_mapping(glc_data *data, const glc_matrix *x) {
    if (!data->is_mapped || x->n == 0) return GLC_OK;
    const size_t values = (x->n - 1) * glc_matrix_stride(x) + x->d;
    return glc_store_watch(data->ctx, data, x->values, values * glc_type_size(x->type));
}

static glc_status fill_from_matrix(glc_data *data, const glc_matrix *x, const double *weights) {
    GLC_TRY(watch_mapping(data, x));
    if (glc_has_ranks(data->ctx)) GLC_TRY(begin_on_ranks(data, x, weights));
    /* Even without a gap of its own, a data set that fills gaps needs its columns' fills. */
    if (!glc_missing_fills(data->missing) && !glc_metric_moves_rows(data->rows.metric))
        GLC_TRY(glc_intake_borrow(data, x, weights));
    if (!data->rows.x) GLC_TRY(glc_intake_append(data, x, weights));
    GLC_TRY(glc_doubles_append(data->ctx, &data->doubles, &data->frame, x));
    GLC_TRY(settle_rows(data));
    close_intake(data);
    data->finished = true;
    return GLC_OK;
}

glc_status glc_data_from_matrix(glc_context *ctx, const glc_matrix *x, const double *weights,
                                const glc_data_options *options, glc_data **out) {
    if (out) *out = NULL;
    if (!ctx || !ctx->open || !out) return GLC_ERR_ARGUMENT;
    glc_status status = glc_matrix_check(ctx, x, "the data");
    if (status == GLC_OK) status = glc_data_create(ctx, x->d, options, out);
    if (status == GLC_OK) status = fill_from_matrix(*out, x, weights);
    return destroy_on_failure(glc_group_agree(ctx, status, NULL), out);
}

glc_status glc_data_from_working_rows(glc_context *ctx, const glc_matrix *x, const double *weights,
                                      glc_data **out) {
    GLC_TRY(glc_data_create(ctx, x->d, NULL, out));
    glc_frame *frame = &(*out)->frame;
    frame->shift_given = frame->unit_given = true;
    double heaviest = 0;
    for (size_t i = 0; weights && i < x->n; i++) heaviest = fmax(heaviest, weights[i]);
    glc_frame_choose_weight_unit(frame, heaviest);
    return destroy_on_failure(fill_from_matrix(*out, x, weights), out);
}

/* The frame of sparse rows is the identity, since a shift would fill the zeros in. */
static glc_status check_sparse_options(glc_context *ctx, const glc_data_options *options) {
    if (options->metric != GLC_METRIC_COSINE)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "sparse rows are compared by cosine; set metric to GLC_METRIC_COSINE");
    if (options->scale != GLC_SCALE_NONE || options->shift || options->unit != 0 ||
        options->categories)
        return glc_fail(
            ctx, GLC_ERR_ARGUMENT,
            "sparse rows take no scale, shift, unit or categories; leave those at their defaults");
    if (glc_missing_fills(options->missing))
        return glc_fail(
            ctx, GLC_ERR_ARGUMENT,
            "sparse rows cannot be filled in with means or medians; use GLC_MISSING_DROP");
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

static glc_status fill_from_sparse(glc_data *data, const glc_sparse_matrix *x,
                                   const double *weights) {
    glc_context *ctx = data->ctx;
    const glc_sparse_source source = {x, &data->frame, 0, data->missing, weights};
    GLC_TRY(glc_sparse_normalize(ctx, &source, &data->sparse, &data->rows));
    GLC_TRY(list_dropped(data, x->n));
    data->zero_rows = data->sparse.zero_rows;
    if (data->rows.n == 0 && data->zero_rows == 0)
        return glc_fail(ctx, GLC_ERR_DATA, "%s",
                        x->n ? "every row has a missing value" : "there are no rows");
    GLC_TRY(glc_collective_count_rows(data));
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
    GLC_TRY(check_sparse_options(ctx, &options));

    GLC_TRY(destroy_on_failure(start_empty(ctx, x->d, &options, out), out));
    return destroy_on_failure(fill_from_sparse(*out, x, weights), out);
}

void glc_data_destroy(glc_data *data) {
    if (!data) return;
    /* If the engine cannot be entered, its objects go with the context. */
    if (data->points && glc_engine_enter(data->ctx) == GLC_OK) glc_points_close(data->points);
    close_intake(data);
    glc_rounding_destroy(data->rounding);
    glc_frame_free(&data->frame);
    glc_sparse_store_free(&data->sparse);
    if (data->is_mapped) glc_store_unwatch(data);
    glc_store_free(data->values);
    glc_store_free(data->doubles.values);
    glc_store_free(data->weights);
    glc_store_free(data->dropped);
    free(data->box);
    free(data->moments);
    free(data);
}
