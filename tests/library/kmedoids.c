/* k-medoids makes the same swaps on the named engine as on the plain kernels with one thread. */
#include "support.h"

#include <string.h>

enum { N = 333, D = 5, STRIDE = 7 };

typedef struct scene {
    glc_matrix x;
    const double *weights;
    glc_metric metric;
    uint32_t k, precomputed;
    uint64_t clara_rows;
} scene;

static glc_result *search(glc_context *ctx, const scene *s) {
    glc_data_options data_options;
    glc_data_options_init(&data_options, sizeof data_options);
    data_options.metric = s->metric;
    glc_kmedoids_options options;
    glc_kmedoids_options_init(&options, sizeof options);
    options.k = s->k;
    options.precomputed = s->precomputed;
    options.clara_rows = s->clara_rows;
    options.clara_samples = 2;
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &s->x, s->weights, &data_options, &data));
    CHECK_OK(ctx, glc_kmedoids(data, &options, &result));
    glc_data_destroy(data);
    return result;
}

static void compare(glc_context *plain, glc_context *ctx, const scene *s) {
    glc_result *expected = search(plain, s);
    glc_result *found = search(ctx, s);
    const glc_kmedoids_details *a = expected->details;
    const glc_kmedoids_details *b = found->details;
    CHECK(a->swaps > 0 && a->swaps == b->swaps && a->loss == b->loss);
    CHECK(memcmp(a->rows, b->rows, s->k * sizeof *a->rows) == 0);
    CHECK(same_bits(expected, found));
    glc_result_destroy(expected);
    glc_result_destroy(found);
}

int main(int argc, char **argv) {
    glc_context *ctx = open_runner(argc > 1 ? argv[1] : "cpu", 3);
    glc_context *plain = open_runner("scalar", 1);
    static float x[N * STRIDE];
    static float matrix[N * N];
    static double weights[N];
    seed_numbers(8);
    for (size_t i = 0; i < COUNT(x); i++) x[i] = (float)any_unit() + (any_below(90) ? 0 : 1e6F);
    for (size_t i = 0; i < COUNT(matrix); i++) matrix[i] = i % (N + 1) ? (float)any_below(50) : 0;
    for (size_t i = 0; i < N; i++) weights[i] = any_below(5) ? any_unit() : 0;

    const glc_matrix rows = {x, N, D, STRIDE, GLC_FLOAT32};
    const scene scenes[] = {{rows, .k = 1},
                            {rows, .k = 40},
                            {rows, weights, GLC_METRIC_MANHATTAN, .k = 20},
                            {rows, weights, .k = 6, .clara_rows = 100},
                            {{matrix, N, N, 0, GLC_FLOAT32}, weights, .k = 5, .precomputed = 1}};
    for (size_t i = 0; i < COUNT(scenes); i++) compare(plain, ctx, &scenes[i]);
    glc_context_destroy(plain);
    glc_context_destroy(ctx);
    return 0;
}
