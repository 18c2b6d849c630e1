/* A stream's whole state, byte for byte, depends on its rows alone: not on the engine, the cuts,
 * questions, or checkpoints. Usage: test_same_state RUNNER. */
#include "library/core/sizes.h"
#include "library/stream/support.h"

#include <math.h>

enum { N = 6000, D = 3 };

static double x[N * D];
static double weights[N];

static void feed(glc_context *ctx, glc_stream *stream, size_t first, size_t count) {
    CHECK_OK(ctx, glc_stream_feed(stream, &(glc_matrix){x + first * D, count, D, 0, GLC_FLOAT64},
                                  weights + first));
}

static void survey(glc_context *ctx, glc_stream *stream) {
    CHECK_OK(ctx, glc_stream_survey(stream, &(glc_matrix){x, N, D, 0, GLC_FLOAT64}, weights));
    CHECK_OK(ctx, glc_stream_end_survey(stream));
}

static glc_stream *reloaded(glc_context *ctx, glc_stream *stream) {
    size_t size = 0;
    unsigned char *bytes = checkpoint(stream, &size);
    glc_stream_destroy(stream);
    CHECK_OK(ctx, glc_stream_load(ctx, bytes, size, &stream));
    free(bytes);
    return stream;
}

static void check_same_answers(glc_result *a, glc_result *b) {
    CHECK(glc_result_hash(a) == glc_result_hash(b) && a->inertia == b->inertia && a->n == b->n);
    glc_result_destroy(a);
    glc_result_destroy(b);
}

static void run_case(glc_context *plain, glc_context *runner, glc_stream_options options,
                     glc_scale scale) {
    printf("method %d, block %d\n", options.method, (int)options.block);
    options.window = 1500;
    options.horizon = 900;
    options.restarts = 2;
    glc_data_options data_options;
    glc_data_options_init(&data_options, sizeof data_options);
    data_options.scale = scale;
    data_options.missing = scale ? GLC_MISSING_MEAN : GLC_MISSING_DROP;
    glc_stream *whole = NULL;
    glc_stream *pieces = NULL;
    CHECK_OK(plain, glc_stream_create(plain, D, &data_options, &options, &whole));
    CHECK_OK(runner, glc_stream_create(runner, D, &data_options, &options, &pieces));
    if (scale && options.method != GLC_STREAM_METHOD_WINDOW) { /* which follows the drift */
        survey(plain, whole);
        survey(runner, pieces);
    }
    feed(plain, whole, 0, N);
    for (size_t first = 0, count = 0; first < N; first += count) {
        count = glc_min(first == 0 ? 70 : any_below(first < 4000 ? 2000 : 200), N - first);
        feed(runner, pieces, first, count);
        if (first == 0 || (first > 4500 && any_below(4) == 0))
            glc_result_destroy(ask(runner, pieces, 0, false));
        if (any_below(2)) pieces = reloaded(runner, pieces);
    }

    size_t sizes[2];
    unsigned char *expected = checkpoint(whole, &sizes[0]);
    unsigned char *found = checkpoint(pieces, &sizes[1]);
    CHECK(sizes[0] == sizes[1] && memcmp(expected, found, sizes[0]) == 0);
    const uint64_t horizon = options.method == GLC_STREAM_METHOD_CLUSTREAM ? 800 : 0;
    check_same_answers(ask(plain, whole, horizon, false), ask(runner, pieces, horizon, false));
    free(expected);
    free(found);
    glc_stream_destroy(whole);
    glc_stream_destroy(pieces);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    /* A drifting lattice far from zero: ties, duplicates, a shift, gaps, and weights of zero. */
    for (size_t i = 0; i < N; i++) {
        const size_t epoch = i / 1000;
        x[i * D] = 1.7e9 + (double)(any_below(6) + epoch * 5);
        x[i * D + 1] = i % 89 == 7 ? NAN : (double)any_below(4) * 6;
        x[i * D + 2] = any_below(40) ? 0 : (double)any_below(200);
        weights[i] = i % 97 == 3 ? 0 : 0.5 * (double)(1 + any_below(3));
    }
    glc_context *plain = open_runner("scalar", 1);
    glc_context *runner = open_runner(argv[1], 3);
    run_case(plain, runner, stream_options(GLC_STREAM_METHOD_STREAM, 4, 150), GLC_SCALE_NONE);
    run_case(plain, runner, stream_options(GLC_STREAM_METHOD_CLUSTREAM, 2, 100), GLC_SCALE_ZSCORE);
    run_case(plain, runner, stream_options(GLC_STREAM_METHOD_CLUSTREAM, 2, 1), GLC_SCALE_NONE);
    run_case(plain, runner, stream_options(GLC_STREAM_METHOD_WINDOW, 4, 0), GLC_SCALE_MINMAX);
    run_case(plain, runner, stream_options(GLC_STREAM_METHOD_LOCAL_SEARCH, 4, 200), GLC_SCALE_NONE);
    run_case(plain, runner, stream_options(GLC_STREAM_METHOD_BIRCH, 4, 0), GLC_SCALE_ZSCORE);
    glc_context_destroy(runner);
    glc_context_destroy(plain);
    return 0;
}
