#include "cluster/partition.h"

#include "core/rule.h"
#include "core/sphere.h"

#include <stdlib.h>

/* In row order, and so the same everywhere. */
static glc_status find_means(const glc_data *data, glc_full_result *result) {
    const glc_rows *rows = &data->rows;
    const size_t d = rows->d;
    double *sums = glc_alloc(data->ctx, result->view.k * d, sizeof *sums);
    if (!sums) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < rows->n; i++)
        for (size_t j = 0; j < d; j++)
            sums[(size_t)result->labels[i] * d + j] += glc_row(rows, i)[j];
    for (size_t c = 0; c < result->view.k; c++) {
        float *center = result->model.working_centers + c * d;
        for (size_t j = 0; j < d; j++)
            center[j] = glc_working_float(sums[c * d + j] / (double)result->sizes[c]);
        if (glc_metric_is_angular(rows->metric)) glc_normalize_floats(center, d, center);
    }
    free(sums);
    return GLC_OK;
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
    GLC_TRY(find_means(data, result));
    const double inertia = sum_inertia(&data->rows, result);
    glc_data_judge_rounding(data, inertia);
    glc_model_complete(data->ctx, &result->model, k, data->scale, data->missing);
    glc_data_spread_labels(data, result->labels);
    result->view.inertia = glc_frame_undo_inertia(&data->frame, inertia);
    result->view.model = NULL;
    result->view.converged = true;
    return GLC_OK;
}
