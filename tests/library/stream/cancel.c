/* Work that the progress callback cancels is caught up later, and changes nothing. */
#include "library/stream/support.h"

enum { N = 6000, D = 2, STEP = 500, K = 3 };

static unsigned calls_left;

static bool count_down(void *user, const char *stage, uint64_t done, uint64_t total) {
    (void)user, (void)stage, (void)done, (void)total;
    return calls_left > 0 && calls_left-- > 0;
}

static void run_case(glc_context *ctx, glc_stream_method method, const float *x) {
    glc_stream_options options = stream_options(method, K, 24); /* several levels */
    options.window = 200;
    calls_left = UINT32_MAX;
    glc_stream *whole = stream_of(ctx, D, &options, &(glc_matrix){x, N, D, 0, GLC_FLOAT32});
    glc_stream *stream = stream_of(ctx, D, &options, NULL);
    size_t sizes[2];
    for (size_t first = 0; first < N - STEP; first += STEP) {
        calls_left = (unsigned)any_below(40);
        const glc_status status =
            glc_stream_feed(stream, &(glc_matrix){x + first * D, STEP, D, 0, GLC_FLOAT32}, NULL);
        CHECK(status == (first + STEP > 4096 ? GLC_ERR_CANCELED : GLC_OK));
        CHECK(glc_stream_describe(stream)->rows == first + STEP);
        unsigned char *bytes = checkpoint(stream, &sizes[0]);
        glc_stream_destroy(stream);
        CHECK_OK(ctx, glc_stream_load(ctx, bytes, sizes[0], &stream));
        free(bytes);
    }

    glc_result *rough = NULL;
    calls_left = 0;
    CHECK(glc_stream_clusters(stream, NULL, &rough) == GLC_ERR_CANCELED);
    calls_left = K + 1; /* the seeds and one iteration */
    CHECK_OK(ctx, glc_stream_clusters(
                      stream, &(glc_stream_query){sizeof(glc_stream_query), .quick = 1}, &rough));
    CHECK(rough->k == K && (method == GLC_STREAM_METHOD_WINDOW || rough->n == N - STEP));
    glc_result_destroy(rough);

    calls_left = UINT32_MAX;
    const glc_matrix last = {x + (size_t)(N - STEP) * D, STEP, D, 0, GLC_FLOAT32};
    CHECK_OK(ctx, glc_stream_feed(stream, &last, NULL));
    unsigned char *expected = checkpoint(whole, &sizes[0]);
    unsigned char *found = checkpoint(stream, &sizes[1]);
    CHECK(sizes[0] == sizes[1] && memcmp(expected, found, sizes[0]) == 0);
    free(expected);
    free(found);
    glc_stream_destroy(whole);
    glc_stream_destroy(stream);
}

int main(void) {
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = GLC_ENGINE_CPU;
    options.threads = 1;
    options.progress = count_down;
    glc_context *ctx = NULL;
    CHECK(glc_context_create(&options, &ctx) == GLC_OK);
    calls_left = UINT32_MAX;
    float *x = mixture(ctx, N, D, K, 0);
    run_case(ctx, GLC_STREAM_METHOD_STREAM, x);
    run_case(ctx, GLC_STREAM_METHOD_LOCAL_SEARCH, x);
    run_case(ctx, GLC_STREAM_METHOD_WINDOW, x);
    free(x);
    glc_context_destroy(ctx);
    return 0;
}
