#include "library/methods/partition.h"

#include "library/core/distance/rule.h"
#include "library/core/distance/sphere.h"

#include <stdlib.h>
#include <string.h>

glc_status glc_partition_means(glc_context *ctx, const glc_rows *rows, const int32_t *labels,
                               size_t k, float *means) {
    const size_t d = rows->d;
    double *sums = glc_alloc(ctx, k * (d + 1), sizeof *sums); /* coordinates, and then weight */
    if (!sums) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < rows->n; i++) {
        if (labels[i] < 0) continue;
        const size_t c = (size_t)labels[i];
        const double weight = glc_weight(rows, i);
        const float *x = glc_row(rows, i);
        double *sum = sums + c * (d + 1);
        if (sum[d] == 0) memcpy(means + c * d, x, d * sizeof *x);
        for (size_t j = 0; j < d; j++) sum[j] += weight * x[j];
        sum[d] += weight;
    }
    for (size_t c = 0; c < k; c++) {
        const double *sum = sums + c * (d + 1);
        float *mean = means + c * d;
        for (size_t j = 0; j < d && sum[d] > 0; j++) mean[j] = glc_working_float(sum[j] / sum[d]);
        if (glc_metric_is_angular(rows->metric)) (void)glc_normalize_floats(mean, d, mean);
    }
    free(sums);
    return GLC_OK;
}

/* The sizes mark the clusters seen so far, and end as zeros again. */
static void start_at_first_rows(const glc_rows *rows, glc_full_result *result) {
    float *centers = result->model.working_centers;
    for (size_t i = 0; i < rows->n; i++)
        if (result->sizes[result->labels[i]]++ == 0)
            glc_copy_row(rows, i, centers + (size_t)result->labels[i] * rows->d);
    memset(result->sizes, 0, result->view.k * sizeof *result->sizes);
}

static glc_status average(glc_fit *fit, glc_full_result *result, glc_exact *inertia) {
    const glc_fit_ops *ops = fit->points->engine->fit;
    bool changed = false;
    GLC_TRY(ops->set_labels(fit, result->labels));
    GLC_TRY(ops->update(fit, &changed));
    GLC_TRY(ops->measure(fit, inertia, NULL));
    return ops->read_centers(fit, result->model.working_centers);
}

/* One pass, with the same bits anywhere, is not worth an upload or compiling shaders. */
glc_status glc_partition_update(const glc_data *data, glc_full_result *result, glc_exact *inertia) {
    const glc_fit_ops *ops = glc_cpu_engine.fit;
    start_at_first_rows(&data->rows, result);
    glc_points *points = NULL;
    glc_fit *fit = NULL;
    GLC_TRY(glc_points_open(data->ctx, &glc_cpu_engine, &data->rows, &points));
    glc_status status = ops->create(points, result->model.working_centers, result->view.k, &fit);
    if (status == GLC_OK) status = average(fit, result, inertia);
    ops->destroy(fit);
    glc_points_close(points);
    return status;
}

static double sum_inertia(const glc_rows *rows, const glc_full_result *result) {
    double inertia = 0;
    for (size_t i = 0; i < rows->n; i++)
        inertia += glc_row_distance(
            rows, i, result->model.working_centers + (size_t)result->labels[i] * rows->d);
    return inertia;
}

glc_status glc_result_of_partition(const glc_data *data, const int32_t *labels, size_t k,
                                   glc_full_result **out) {
    GLC_TRY(glc_result_create_for(data, k, out));
    glc_full_result *result = *out;
    for (size_t i = 0; i < data->rows.n; i++) {
        result->labels[i] = labels[i];
        result->sizes[labels[i]]++;
    }
    GLC_TRY(glc_partition_means(data->ctx, &data->rows, labels, k, result->model.working_centers));
    const double inertia = sum_inertia(&data->rows, result);
    glc_data_judge_rounding(data, inertia);
    glc_model_complete(data->ctx, &result->model, k, data->scale, data->missing);
    glc_data_spread_labels(data, result->labels);
    result->view.inertia = glc_frame_undo_inertia(&data->frame, inertia);
    result->view.converged = true;
    return GLC_OK;
}
