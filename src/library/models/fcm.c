#include "library/models/fcm.h"

#include "library/core/distance/metric.h"

#include <glcluster/fcm.h>

#include <stdlib.h>
#include <string.h>

static size_t parameter_count(const glc_fuzzy_plan *plan) {
    return 1 + (plan->shaped ? plan->k * plan->d * plan->d : 0);
}

/* Where the table holds entry e of all the matrices. */
static size_t place_in_table(const glc_fuzzy_plan *plan, size_t e) {
    const size_t d = plan->d;
    return e / (d * d) * glc_fuzzy_cluster_size(plan) + (1 + e / d % d) * glc_fuzzy_line(d) + e % d;
}

glc_status glc_fcm_model_store(glc_context *ctx, const glc_fuzzy_plan *plan, const float *clusters,
                               glc_full_model *model) {
    GLC_TRY(glc_model_set_algorithm(ctx, model, GLC_ALGORITHM_FCM, parameter_count(plan)));
    for (size_t j = 0; j < plan->k; j++)
        memcpy(model->working_centers + j * plan->d, clusters + j * glc_fuzzy_cluster_size(plan),
               plan->d * sizeof *clusters);
    model->parameters[0] = plan->m;
    for (size_t e = 0; e + 1 < model->parameter_count; e++)
        model->parameters[1 + e] = clusters[place_in_table(plan, e)];
    return GLC_OK;
}

static glc_fuzzy_plan plan_of(const glc_full_model *model) {
    return (glc_fuzzy_plan){model->view.d, model->view.k, model->parameters[0],
                            .shaped = model->parameter_count > 1};
}

static bool is_sound(const glc_full_model *model) {
    if (model->parameter_count == 0 || !glc_metric_has_means(model->view.metric)) return false;
    const glc_fuzzy_plan plan = plan_of(model);
    for (size_t e = 1; e < model->parameter_count; e++)
        if (fabs(model->parameters[e]) > 0x1p127) return false;
    return plan.m > 1 && plan.m <= glc_fcm_greatest_fuzzifier(plan.k) &&
           plan.k <= GLC_MAX_FCM_CLUSTERS && plan.d <= GLC_MAX_FCM_COLUMNS &&
           model->parameter_count == parameter_count(&plan);
}

static glc_status survey(const glc_batch *batch, int32_t *labels, float *memberships) {
    const glc_full_model *model = batch->model;
    const glc_fuzzy_plan plan = plan_of(model);
    const size_t size = glc_fuzzy_cluster_size(&plan);
    float *clusters = glc_alloc(batch->ctx, plan.k * size, sizeof *clusters);
    if (!clusters) return GLC_ERR_MEMORY;
    for (size_t j = 0; j < plan.k; j++)
        memcpy(clusters + j * size, model->working_centers + j * plan.d, plan.d * sizeof *clusters);
    for (size_t e = 0; e + 1 < model->parameter_count; e++)
        clusters[place_in_table(&plan, e)] = (float)model->parameters[1 + e];
    const glc_status status =
        glc_fuzzy_survey(batch->ctx, batch->rows, &plan, clusters, labels, memberships, NULL);
    free(clusters);
    return status;
}

static glc_status label(const glc_batch *batch, int32_t *labels) {
    return survey(batch, labels, NULL);
}

static glc_status find_memberships(const glc_batch *batch, float *memberships) {
    return survey(batch, NULL, memberships);
}

const glc_model_kind glc_fcm_kind = {
    .is_sound = is_sound, .label = label, .memberships = find_memberships, .on_host = true};
