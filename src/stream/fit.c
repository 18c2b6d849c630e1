#include "stream/fit.h"

#include "core/random.h"
#include "data/data.h"

#include <stdlib.h>

glc_kmeans_options glc_stream_fit_options(size_t k, uint64_t seed, uint64_t fit_number) {
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = (uint32_t)k;
    options.seed = glc_random_stream(seed, GLC_RANDOM_STREAM, fit_number).counter;
    return options;
}

/* Leaves `*out` NULL when all weigh 1, which engines take faster. */
static glc_status gather_weights(glc_context *ctx, const glc_summaries *s, double **out) {
    bool plain = true;
    for (size_t i = 0; i < s->count; i++) plain &= s->masses[i].weight == 1;
    if (plain) return GLC_OK;
    *out = glc_alloc(ctx, s->count, sizeof **out);
    if (!*out) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < s->count; i++) (*out)[i] = s->masses[i].weight;
    return GLC_OK;
}

static glc_status fit(const glc_stream_setting *setting, const glc_summaries *s,
                      const glc_kmeans_options *options, glc_result **out) {
    const glc_matrix means = {s->means, s->count, s->d, 0, GLC_FLOAT32};
    double *weights = NULL;
    glc_data *data = NULL;
    glc_status status = gather_weights(setting->ctx, s, &weights);
    if (status == GLC_OK) status = glc_data_from_working_rows(setting->ctx, &means, weights, &data);
    if (status == GLC_OK) {
        data->engine = setting->engine;
        status = glc_kmeans(data, options, out);
    }
    glc_data_destroy(data);
    free(weights);
    return status;
}

glc_status glc_stream_reduce(const glc_stream_setting *setting, const glc_summaries *s,
                             glc_kmeans_options options, glc_summaries *out) {
    glc_context *ctx = setting->ctx;
    options.k = (uint32_t)glc_min(options.k, s->count);
    const glc_context_options callers = ctx->options;
    ctx->options.log = NULL;
    ctx->options.progress = NULL;
    glc_result *result = NULL;
    glc_status status = fit(setting, s, &options, &result);
    ctx->options = callers;
    if (status == GLC_OK) status = glc_summaries_add_groups(ctx, out, s, result->labels, result->k);
    glc_result_destroy(result);
    return status;
}
