/* A result while an algorithm fills it in. */
#ifndef GLC_METHODS_RESULT_H
#define GLC_METHODS_RESULT_H

#include "library/data/data.h"
#include "library/models/model.h"

#include <glcluster/result.h>

typedef struct glc_full_result {
    glc_result view;      /* what the caller sees */
    int32_t *labels;      /* of the kept rows, until the result is completed */
    glc_full_model model; /* holds the centers */
    uint64_t *sizes;
    void *details;
    glc_seconds seconds;
    uint64_t streamed_before; /* the context's count when this result was begun */
    char renderer[256];
} glc_full_result;

/* Fails if k is more than the kept rows, or than any result can hold. */
glc_status glc_check_k_within_rows(const glc_data *data, uint32_t k);

/* With room for k clusters, and no labels. Destroy `*out` after a failure too. */
glc_status glc_result_create(glc_context *ctx, const glc_frame *frame, const glc_engine_ops *engine,
                             size_t k, glc_full_result **out);

/* With labels for the data's rows, when they are on no engine. `engine` is the one to report. */
glc_status glc_result_create_on(const glc_data *data, const glc_engine_ops *engine, size_t k,
                                glc_full_result **out);

/* The usual one: with labels, after glc_data_enter(). */
glc_status glc_result_create_for(const glc_data *data, size_t k, glc_full_result **out);

/* A zeroed block, freed with the result, which view.details points to: the algorithm's public
 * struct, and after it any arrays that the struct points to. NULL when memory runs out. */
void *glc_result_add_details(glc_context *ctx, glc_full_result *result, size_t size);

/* Derives the rest from the labels, the working centers, view.k and the working inertia. Every
 * label must lie in 0..k - 1. Iterations, `converged` and seconds are the algorithm's to set. */
glc_status glc_result_complete(glc_full_result *result, const glc_data *data,
                               const glc_exact *inertia);

/* Ends a public call, and returns `status`. On success the result becomes the caller's `*out`, with
 * its model if the algorithm has a kind of model; on failure whatever there is of it is destroyed.
 */
glc_status glc_result_hand_over(glc_status status, glc_algorithm algorithm, glc_full_result *result,
                                double upload_seconds, glc_result **out);

/* Ends a call that ranks make together: `*out` stays only if all of them succeeded. */
glc_status glc_result_agree(glc_context *ctx, glc_status status, glc_result **out);

#endif
