/* A k-medoids model. Fitted to a precomputed matrix, its parameters are the medoids' columns, and a
 * new row holds its distances to the rows of the fit. Otherwise it has none. */
#include "library/models/kind.h"

#include <math.h>

static bool is_sound(const glc_full_model *model) {
    for (size_t m = 0; m < model->parameter_count; m++) {
        const double column = model->parameters[m];
        if (column < 0 || column >= (double)model->frame.d || column != floor(column)) return false;
    }
    return model->parameter_count == 0 || model->parameter_count == model->view.k;
}

static int32_t least_column(const glc_full_model *model, const float *distances) {
    const double *columns = model->parameters;
    int32_t best = 0;
    for (int32_t m = 1; m < (int32_t)model->parameter_count; m++)
        if (distances[(size_t)columns[m]] < distances[(size_t)columns[best]]) best = m;
    return best;
}

static glc_status label(const glc_batch *batch, int32_t *labels) {
    const glc_full_model *model = batch->model;
    if (model->parameter_count == 0)
        return glc_label_rows(batch->ctx, batch->engine, batch->rows, model->working_centers,
                              model->view.k, labels);
    for (size_t i = 0; i < batch->rows->n; i++)
        labels[i] = least_column(model, glc_row(batch->rows, i));
    return GLC_OK;
}

const glc_model_kind glc_kmedoids_kind = {.is_sound = is_sound, .label = label};
