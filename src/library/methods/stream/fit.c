#include "library/methods/stream/fit.h"

#include "library/data/data.h"
#include "library/methods/stream/quick_start.h"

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
    const glc_log_fn log = ctx->options.log;
    ctx->options.log = NULL;
    glc_result *result = NULL;
    glc_status status = fit(setting, s, &options, &result);
    ctx->options.log = log;
    if (status == GLC_OK) status = glc_summaries_add_groups(ctx, out, s, result->labels, result->k);
    glc_result_destroy(result);
    return status;
}

/* As in Cao and Zhou's STREAM, the engine labels and the host averages. */
static glc_status iterate(glc_points *points, const glc_summaries *in, int iterations,
                          glc_summaries *centers) {
    int32_t *labels = glc_alloc(points->ctx, in->count, sizeof *labels);
    glc_status status = labels ? GLC_OK : GLC_ERR_MEMORY;
    for (int i = 0; i < iterations && status == GLC_OK; i++) {
        const size_t k = centers->count;
        status = points->engine->nearest(points, centers->means, k, labels);
        centers->count = 0;
        if (status == GLC_OK)
            status = glc_summaries_add_groups(points->ctx, centers, in, labels, k);
        if (status == GLC_OK)
            status = glc_report(points->ctx, "iteration", (uint64_t)i + 1, (uint64_t)iterations);
    }
    free(labels);
    return status;
}

glc_status glc_stream_reduce_quickly(const glc_stream_setting *setting, const glc_summaries *in,
                                     size_t wanted, int iterations, glc_random random,
                                     glc_summaries *out) {
    glc_context *ctx = setting->ctx;
    const glc_rows rows = glc_summaries_rows(ctx, in);
    glc_summaries centers = {.d = in->d};
    glc_points *points = NULL;
    glc_status status = glc_summaries_reserve(ctx, &centers, wanted);
    glc_start start = {wanted, 0, centers.means};
    if (status == GLC_OK) status = glc_points_open(ctx, setting->engine, &rows, &points);
    if (status == GLC_OK) status = glc_start_quick(points, in->masses, &random, &start);
    centers.count = start.count;
    if (status == GLC_OK) status = iterate(points, in, iterations, &centers);
    if (status == GLC_OK) status = glc_summaries_append(ctx, out, &centers);
    glc_points_close(points);
    glc_summaries_free(&centers);
    return status;
}
