/* Bad rows, bad options and damaged checkpoints. */
#include "library/core/fnv.h"
#include "library/stream/support.h"

#include <math.h>

enum { N = 5000 };

static glc_context *ctx;

static void bad_row_leaves_the_stream_sound(size_t place, double value, double weight,
                                            const char *message) {
    static double x[N];
    static double weights[N];
    for (size_t i = 0; i < N; i++) {
        x[i] = i == place ? value : (double)(i % 10);
        weights[i] = i == place ? weight : 1;
    }
    const glc_stream_options options = stream_options(GLC_STREAM_METHOD_STREAM, 2, 0);
    glc_stream *stream = stream_of(ctx, 1, &options, NULL);
    CHECK(glc_stream_feed(stream, COLUMN(x), weights) == GLC_ERR_DATA);
    CHECK_CONTAINS(glc_error_message(ctx), message);
    const glc_stream_info *info = glc_stream_describe(stream);
    CHECK(info->rows == place);
    glc_stream_skip(stream, 1);
    CHECK_OK(ctx, glc_stream_feed(stream,
                                  &(glc_matrix){x + info->rows, N - info->rows, 1, 0, GLC_FLOAT64},
                                  NULL));
    glc_result *result = ask(ctx, stream, 0, false);
    CHECK(info->rows == N && info->skipped == 1 && result->n == N - 1);
    glc_result_destroy(result);
    glc_stream_destroy(stream);
}

static void check_refused(glc_stream_options options, const char *message) {
    glc_stream *stream = NULL;
    CHECK(glc_stream_create(ctx, 1, NULL, &options, &stream) == GLC_ERR_ARGUMENT && !stream);
    CHECK_CONTAINS(glc_error_message(ctx), message);
}

static void refusals(void) {
    check_refused(stream_options(GLC_STREAM_METHOD_STREAM, 0, 0), "k is 0");
    check_refused(stream_options(GLC_STREAM_METHOD_STREAM, 8, 9),
                  "block is 9, expected at least 32");
    check_refused(stream_options(GLC_STREAM_METHOD_CLUSTREAM, 7000, 0), "10 x 7000 micro-clusters");
    check_refused(stream_options(GLC_STREAM_METHOD_WINDOW, 8, 20000), "at most the window's 10000");

    glc_stream *stream = stream_of(ctx, 1, NULL, NULL);
    glc_result *result = NULL;
    CHECK(glc_stream_clusters(stream, NULL, &result) == GLC_ERR_DATA);
    CHECK(glc_stream_clusters(stream, &(glc_stream_query){sizeof(glc_stream_query), .horizon = 5},
                              &result) == GLC_ERR_ARGUMENT);
    glc_stream_destroy(stream);
}

/* With the checksum made right again, damage must still end in an error or in a working stream. */
static void damaged_checkpoints(glc_stream_method method, size_t n) {
    float *x = mixture(ctx, N, 2, 3, 0);
    glc_stream_options options = stream_options(method, 2, 50);
    options.beta = 2;
    options.window = 60;
    options.threshold = 0.04; /* two levels of tree */
    options.restarts = 1;
    glc_stream *stream = stream_of(ctx, 2, &options, &(glc_matrix){x, n, 2, 0, GLC_FLOAT32});
    size_t size = 0;
    unsigned char *bytes = checkpoint(stream, &size);
    glc_stream_destroy(stream);
    CHECK(glc_stream_load(ctx, bytes, size - 1, &stream) == GLC_ERR_DATA && !stream);

    size_t refused = 0;
    for (int trial = 0; trial < 300; trial++) {
        const size_t place =
            68 + any_below(size - 76); /* past the options, which only make other jobs */
        const unsigned char before = bytes[place];
        bytes[place] = (unsigned char)any_bits();
        const uint64_t checksum = glc_fnv(GLC_FNV_START, bytes, size - 8);
        for (size_t i = 0; i < 8; i++) bytes[size - 8 + i] = (unsigned char)(checksum >> 8 * i);
        refused += glc_stream_load(ctx, bytes, size, &stream) != GLC_OK;
        glc_result *result = NULL;
        if (stream &&
            glc_stream_feed(stream, &(glc_matrix){x, 70, 2, 0, GLC_FLOAT32}, NULL) == GLC_OK)
            CHECK(glc_stream_clusters(stream, NULL, &result) != GLC_OK || result->k <= 2);
        glc_result_destroy(result);
        glc_stream_destroy(stream);
        bytes[place] = before;
    }
    CHECK(refused > 0);
    free(bytes);
    free(x);
}

int main(void) {
    ctx = open_engine(GLC_ENGINE_CPU, 1);
    bad_row_leaves_the_stream_sound(7, NAN, 1, "row 8, column 1: nan is a missing value");
    bad_row_leaves_the_stream_sound(4500, INFINITY, 1,
                                    "row 4501, column 1: inf is not a finite number");
    bad_row_leaves_the_stream_sound(4500, 1e30, 1, "row 4501, column 1: 1e+30 is too far");
    bad_row_leaves_the_stream_sound(4095, 1, -1, "row 4096: the weight is -1");
    refusals();
    damaged_checkpoints(GLC_STREAM_METHOD_STREAM, 9);
    for (glc_stream_method method = GLC_STREAM_METHOD_STREAM; method <= GLC_STREAM_METHOD_BIRCH;
         method++)
        damaged_checkpoints(method, N - 7);
    glc_context_destroy(ctx);
    return 0;
}
