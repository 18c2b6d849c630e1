#include "cluster/result.h"

#include "core/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

glc_status glc_result_create(const glc_data *data, size_t k, glc_full_result **out) {
    glc_context *ctx = data->ctx;
    glc_full_result *result = *out = glc_alloc(ctx, 1, sizeof *result);
    if (!result) return GLC_ERR_MEMORY;
    const size_t n = data->rows.n + data->dropped_count;
    const size_t d = data->rows.d;
    result->labels = glc_alloc(ctx, n, sizeof *result->labels);
    GLC_TRY(glc_frame_copy(ctx, &result->model.frame, &data->frame));
    GLC_TRY(glc_model_allocate(ctx, &result->model, k));
    result->sizes = glc_alloc(ctx, k, sizeof *result->sizes);
    (void)snprintf(result->renderer, sizeof result->renderer, "%s", data->points->renderer);
    result->view = (glc_result){.n = n,
                                .d = d,
                                .k = k,
                                .dropped = data->dropped_count,
                                .labels = result->labels,
                                .centers = result->model.centers,
                                .model = &result->model.view,
                                .sizes = result->sizes,
                                .engine = data->points->engine->name,
                                .renderer = result->renderer,
                                .seconds = &result->seconds};
    return result->labels && result->sizes ? GLC_OK : GLC_ERR_MEMORY;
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
    for (size_t i = 0; i < result->n; i += 2) {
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
    free(full);
}
