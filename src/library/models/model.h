/* A model's inside. */
#ifndef GLC_MODELS_MODEL_H
#define GLC_MODELS_MODEL_H

#include "library/data/frame.h"

#include <glcluster/model.h>

typedef struct glc_full_model {
    glc_model view; /* what the caller sees */
    glc_frame frame;
    float *working_centers;
    double *centers;
    glc_algorithm algorithm;
    double *parameters; /* the algorithm's own, in working units; saved with the model */
    size_t parameter_count;
} glc_full_model;

/* Gives a model whose frame is set room for k centers. */
glc_status glc_model_allocate(glc_context *ctx, glc_full_model *model, size_t k);

/* Names the model's algorithm, and gives it room for so many parameters, which may be none. Call
 * it before completing the model. */
glc_status glc_model_set_algorithm(glc_context *ctx, glc_full_model *model, glc_algorithm algorithm,
                                   size_t parameter_count);

/* Derives the view from the frame and the first k working centers. */
void glc_model_complete(const glc_context *ctx, glc_full_model *model, size_t k, glc_scale scale,
                        glc_missing missing);

/* Frees what the model holds, but not the struct. All zero is fine. */
void glc_model_free(glc_full_model *model);

#endif
