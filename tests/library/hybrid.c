/* The compute engine with its update on the CPU gives the cpu engine's bits. */
#include "support.h"

enum { N = 700, D = 5, K = 9 };

static double values[N * D], weights[N];
static const glc_matrix x = {values, N, D, 0, GLC_FLOAT64};

static void check_same(glc_context *gpu, glc_context *cpu, glc_metric metric,
                       glc_kmeans_options options) {
    glc_data_options intake;
    glc_data_options_init(&intake, sizeof intake);
    intake.metric = metric;
    glc_result *expected = fit(cpu, &x, weights, &intake, &options);
    options.update = GLC_UPDATE_CPU;
    glc_result *hybrid = fit(gpu, &x, weights, &intake, &options);
    CHECK(expected->iterations > 2 && same_bits(expected, hybrid));
    CHECK(strcmp(hybrid->engine, "compute") == 0);
    glc_result_destroy(expected);
    glc_result_destroy(hybrid);
}

static void check_refusal(glc_context *cpu) {
    glc_kmeans_options options = until_stable(K);
    options.update = GLC_UPDATE_CPU;
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(cpu, glc_data_from_matrix(cpu, &x, NULL, NULL, &data));
    CHECK(glc_kmeans(data, &options, &result) == GLC_ERR_ARGUMENT);
    CHECK_CONTAINS(glc_error_message(cpu), "`GLC_ENGINE_COMPUTE`");
    glc_data_destroy(data);
}

int main(void) {
    seed_numbers(7);
    for (size_t i = 0; i < COUNT(values); i++) values[i] = any_unit() - 0.3;
    for (size_t i = 0; i < N; i++) weights[i] = (double)any_below(4);
    glc_context *cpu = open_engine(GLC_ENGINE_CPU, 1);
    check_refusal(cpu);
    glc_context *gpu = open_runner("compute-small", 3);
    check_same(gpu, cpu, GLC_METRIC_COSINE, until_stable(K));

    /* Equal centers leave all but one cluster empty, so rows are relocated. */
    static const double zeros[K * D];
    glc_kmeans_options crowded = until_stable(K);
    crowded.init = GLC_INIT_GIVEN;
    crowded.start = &(const glc_matrix){zeros, K, D, 0, GLC_FLOAT64};
    check_same(gpu, cpu, GLC_METRIC_EUCLIDEAN, crowded);
    glc_context_destroy(gpu);
    glc_context_destroy(cpu);
    return 0;
}
