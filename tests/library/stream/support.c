#include "library/stream/support.h"

#include <math.h>

glc_stream_options stream_options(glc_stream_method method, uint32_t k, uint64_t block) {
    glc_stream_options options;
    glc_stream_options_init(&options, sizeof options);
    options.method = method;
    options.k = k;
    options.block = block;
    return options;
}

glc_stream *stream_of(glc_context *ctx, size_t d, const glc_stream_options *options,
                      const glc_matrix *x) {
    glc_stream *stream = NULL;
    CHECK_OK(ctx, glc_stream_create(ctx, d, NULL, options, &stream));
    if (x) CHECK_OK(ctx, glc_stream_feed(stream, x, NULL));
    return stream;
}

glc_result *ask(glc_context *ctx, glc_stream *stream, uint64_t horizon, bool summaries) {
    glc_stream_query query;
    glc_stream_query_init(&query, sizeof query);
    query.horizon = horizon;
    query.summaries = summaries;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_stream_clusters(stream, &query, &result));
    return result;
}

unsigned char *checkpoint(const glc_stream *stream, size_t *size) {
    *size = glc_stream_save(stream, NULL, 0);
    unsigned char *bytes = zeroed(*size, 1);
    CHECK(glc_stream_save(stream, bytes, *size) == *size);
    return bytes;
}

float *mixture(glc_context *ctx, size_t n, size_t d, uint32_t k, uint64_t drift) {
    glc_generate_options options;
    glc_generate_options_init(&options, sizeof options);
    options.d = d;
    options.k = k;
    options.drift = drift;
    float *x = zeroed(n * d, sizeof *x);
    CHECK_OK(ctx, glc_generate(ctx, &options, 0, n, x, NULL));
    return x;
}

double ssq_of(const glc_matrix *x, const glc_result *result) {
    CHECK(x->type == GLC_FLOAT32 && x->stride == 0);
    double sum = 0;
    for (const float *row = x->values; row < (const float *)x->values + x->n * x->d; row += x->d) {
        double least = INFINITY;
        for (const double *center = result->centers; center < result->centers + result->k * x->d;
             center += x->d) {
            double dist2 = 0;
            for (size_t j = 0; j < x->d; j++) dist2 += (row[j] - center[j]) * (row[j] - center[j]);
            least = fmin(least, dist2);
        }
        sum += least;
    }
    return sum;
}
