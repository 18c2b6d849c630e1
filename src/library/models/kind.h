/* What a model of one algorithm does beyond holding centers. A NULL member means nothing more. */
#ifndef GLC_MODELS_KIND_H
#define GLC_MODELS_KIND_H

#include "library/engines/soft.h"
#include "library/models/model.h"

/* A batch of new rows, which went through the model's frame. None is on the engine yet. */
typedef struct glc_batch {
    glc_context *ctx;
    const glc_engine_ops *engine;
    const glc_full_model *model;
    const glc_rows *rows;
} glc_batch;

typedef struct glc_model_kind {
    /* Whether a loaded model's parameters, which are finite, are as many as it needs and safe to
     * use. Without this, it must have none. */
    bool (*is_sound)(const glc_full_model *model);
    /* Without this, a row's label is its nearest center by the rule. */
    glc_status (*label)(const glc_batch *batch, int32_t *labels);
    /* In place of that, for a model that has memberships: fills the query's outputs. */
    glc_status (*predict_soft)(const glc_batch *batch, glc_soft_query query);
    bool on_host; /* it runs on the processor, whatever the engine */
} glc_model_kind;

extern const glc_model_kind glc_fcm_kind, glc_gmm_kind, glc_kmedoids_kind;

/* NULL for a number that is no glc_algorithm. */
const glc_model_kind *glc_model_kind_of(uint32_t algorithm);

#endif
