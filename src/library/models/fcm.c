#include "library/models/fcm.h"

#include "library/core/distance/metric.h"

#include <glcluster/fcm.h>

#include <stdlib.h>
#include <string.h>

glc_status glc_fcm_model_store(glc_context *ctx, const glc_soft_plan *plan,
                               const glc_components *clusters, glc_full_model *model) {
    const size_t count = plan->k * glc_whitener_size(plan);
    GLC_TRY(glc_model_set_algorithm(ctx, model, GLC_ALGORITHM_FCM, 1 + count));
    memcpy(model->working_centers, clusters->means, plan->k * plan->d * sizeof(float));
    model->parameters[0] = plan->m;
    for (size_t e = 0; e < count; e++) model->parameters[1 + e] = clusters->whiteners[e];
    return GLC_OK;
}

static glc_soft_plan plan_of(const glc_full_model *model) {
    return (glc_soft_plan){model->view.k, model->view.d, model->parameters[0],
                           .whiteners = model->parameter_count > 1 ? GLC_FORM_FULL : GLC_FORM_NONE};
}

static bool is_sound(const glc_full_model *model) {
    if (model->parameter_count == 0 || !glc_metric_has_means(model->view.metric)) return false;
    const glc_soft_plan plan = plan_of(model);
    for (size_t e = 1; e < model->parameter_count; e++)
        if (fabs(model->parameters[e]) > 0x1p127) return false;
    return plan.m > 1 && plan.m <= glc_fcm_greatest_fuzzifier(plan.k) &&
           plan.k <= GLC_MAX_FCM_CLUSTERS && plan.d <= GLC_MAX_FCM_COLUMNS &&
           model->parameter_count == 1 + plan.k * glc_whitener_size(&plan);
}

static glc_status predict(const glc_batch *batch, glc_soft_query query) {
    const glc_full_model *model = batch->model;
    const glc_soft_plan plan = plan_of(model);
    float *whiteners = glc_alloc(batch->ctx, model->parameter_count, sizeof *whiteners);
    if (!whiteners) return GLC_ERR_MEMORY;
    for (size_t e = 1; e < model->parameter_count; e++)
        whiteners[e - 1] = (float)model->parameters[e];
    const glc_components clusters = {model->working_centers, whiteners, NULL};
    query.components = &clusters;
    const glc_status status = glc_soft_run_on_host(batch->ctx, batch->rows, &plan, &query, NULL);
    free(whiteners);
    return status;
}

const glc_model_kind glc_fcm_kind = {
    .is_sound = is_sound, .predict_soft = predict, .on_host = true};
