/* What streams do to save time must not show in their answers. */
#include "library/methods/stream/quick_start.h"
#include "library/stream/support.h"

#include <math.h>

static glc_context *ctx;

/* How often each row is the one left over by three centers, against k-means++ worked out in full.
 */
static void quick_start_is_kmeanspp(void) {
    enum { TRIALS = 20000 };
    const float x[] = {0, 2, 7, 8};
    const float weights[] = {1, 2, 3, 4};
    double expected[4] = {0};
    for (size_t a = 0; a < 4; a++)
        for (size_t b = 0; b < 4; b++) {
            double second[4];
            double third[4];
            for (size_t i = 0; i < 4; i++) {
                second[i] = weights[i] * pow(x[i] - x[a], 2);
                third[i] = fmin(second[i], weights[i] * pow(x[i] - x[b], 2));
            }
            for (size_t c = 0; c < 4; c++)
                if (a != b && c != a && c != b)
                    expected[6 - a - b - c] += weights[a] / 10.0 * second[b] /
                                               (second[0] + second[1] + second[2] + second[3]) *
                                               third[c] /
                                               (third[0] + third[1] + third[2] + third[3]);
        }
    const glc_rows rows = {.x = x, .n = 4, .d = 1, .stride = 1};
    glc_mass masses[4];
    for (size_t i = 0; i < 4; i++) masses[i] = (glc_mass){1, weights[i], 0};
    glc_points *points = NULL;
    CHECK_OK(ctx, glc_points_open(ctx, &glc_cpu_engine, &rows, &points));
    double found[4] = {0};
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        float centers[3];
        glc_random random = glc_random_stream(trial, GLC_RANDOM_START, 0);
        CHECK_OK(ctx, glc_start_quick(points, masses, &random, &(glc_start){3, 0, centers}));
        for (size_t i = 0; i < 4; i++)
            found[i] += x[i] != centers[0] && x[i] != centers[1] && x[i] != centers[2];
    }
    for (size_t i = 0; i < 4; i++) CHECK(fabs(found[i] / TRIALS - expected[i]) < 0.015);
    glc_points_close(points);
}

/* The first column is constant at first, and so is shifted; later values round or vanish. */
static void floats_equal_doubles(float unit, glc_scale scale) {
    enum { N = 9000, D = 5 };
    static float floats[N * (D + 1)];
    static double doubles[N * (D + 1)];
    for (size_t i = 0; i < COUNT(floats); i++) {
        const bool late = i / (D + 1) > 4500;
        floats[i] = unit * (i % (D + 1) == 0 && !late ? 1000.1F : (float)any_unit());
        if (late && any_below(200) == 0) floats[i] = any_below(2) ? NAN : -1e-20F * unit;
        doubles[i] = floats[i];
    }
    const glc_matrix both[] = {{floats, N, D, D + 1, GLC_FLOAT32},
                               {doubles, N, D, D + 1, GLC_FLOAT64}};
    const glc_stream_options options = stream_options(GLC_STREAM_METHOD_WINDOW, 2, 700);
    glc_data_options data_options;
    glc_data_options_init(&data_options, sizeof data_options);
    data_options.missing = GLC_MISSING_DROP;
    data_options.scale = scale;
    unsigned char *bytes[2];
    size_t sizes[2];
    for (size_t i = 0; i < 2; i++) {
        glc_stream *stream = NULL;
        CHECK_OK(ctx, glc_stream_create(ctx, D, &data_options, &options, &stream));
        CHECK_OK(ctx, glc_stream_feed(stream, &both[i], NULL));
        bytes[i] = checkpoint(stream, &sizes[i]);
        glc_stream_destroy(stream);
    }
    CHECK(sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0);
    free(bytes[0]);
    free(bytes[1]);
}

/* Only some of the later rows are watched. */
static void late_blur_is_seen(void) {
    static double x[4300];
    for (size_t i = 0; i < COUNT(x); i++) x[i] = (i < 4200 ? 0 : 1e9) + any_unit();
    const glc_stream_options options = stream_options(GLC_STREAM_METHOD_STREAM, 2, 0);
    glc_stream *stream = stream_of(ctx, 1, &options, COLUMN(x));
    clear_log();
    glc_result_destroy(ask(ctx, stream, 0, false));
    CHECK_CONTAINS(logged, "is blurred");
    glc_stream_destroy(stream);
}

int main(void) {
    ctx = open_engine(GLC_ENGINE_CPU, 1);
    quick_start_is_kmeanspp();
    floats_equal_doubles(1, GLC_SCALE_NONE);
    floats_equal_doubles(1e-12F, GLC_SCALE_NONE);
    floats_equal_doubles(1, GLC_SCALE_ZSCORE);
    late_blur_is_seen();
    glc_context_destroy(ctx);
    return 0;
}
