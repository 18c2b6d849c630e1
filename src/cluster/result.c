#include "cluster/result.h"

#include "core/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

glc_status glc_result_create(glc_context *ctx, const glc_frame *frame, const glc_engine_ops *engine,
                             size_t k, glc_full_result **out) {
    glc_full_result *result = *out = glc_alloc(ctx, 1, sizeof *result);
    if (!result) return GLC_ERR_MEMORY;
    GLC_TRY(glc_frame_copy(ctx, &result->model.frame, frame));
    GLC_TRY(glc_model_allocate(ctx, &result->model, k));
    result->sizes = glc_alloc(ctx, k, sizeof *result->sizes);
    (void)snprintf(result->renderer, sizeof result->renderer, "%s",
                   glc_engine_renderer(ctx, engine));
    result->view = (glc_result){.d = frame->d,
                                .k = k,
                                .centers = result->model.centers,
                                .model = &result->model.view,
                                .sizes = result->sizes,
                                .engine = engine->name,
                                .renderer = result->renderer,
                                .seconds = &result->seconds};
    return result->sizes ? GLC_OK : GLC_ERR_MEMORY;
}

glc_status glc_result_create_for(const glc_data *data, size_t k, glc_full_result **out) {
    GLC_TRY(glc_result_create(data->ctx, &data->frame, data->points->engine, k, out));
    glc_full_result *result = *out;
    result->view.n = data->rows.n + data->dropped_count;
    result->view.dropped = data->dropped_count;
    result->view.labels = result->labels =
        glc_alloc(data->ctx, result->view.n, sizeof *result->labels);
    return result->labels ? GLC_OK : GLC_ERR_MEMORY;
}

void glc_result_complete(glc_full_result *result, const glc_data *data, const glc_exact *inertia) {
    glc_model_complete(&result->model, result->view.k, data->scale, data->missing);
    for (size_t i = 0; i < data->rows.n; i++) result->sizes[result->labels[i]]++;
    glc_data_spread_labels(data, result->labels);
    glc_data_judge_rounding(data, glc_exact_to_double(inertia));
    result->view.inertia = glc_frame_undo_inertia(&data->frame, glc_exact_to_double(inertia));
}

static uint64_t hash_word(uint64_t hash, uint64_t word) {
    return glc_mix(hash ^ word) + GLC_GOLDEN;
}

uint64_t glc_result_hash(const glc_result *result) {
    if (!result) return 0;
    uint64_t hash = hash_word(hash_word(hash_word(0, result->n), result->d), result->k);
    for (size_t i = 0; result->labels && i < result->n; i += 2) {
        const uint64_t second = i + 1 < result->n ? (uint32_t)result->labels[i + 1] : 0;
        hash = hash_word(hash, second << 32 | (uint32_t)result->labels[i]);
    }
    for (size_t i = 0; i < result->k * result->d; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &result->centers[i], sizeof bits);
        hash = hash_word(hash, bits);
    }
    return hash;
}

void glc_result_destroy(glc_result *result) {
    glc_full_result *full = (glc_full_result *)result;
    if (!full) return;
    free(full->labels);
    glc_model_free(&full->model);
    free(full->sizes);
    free(full->radii);
    free(full);
}
