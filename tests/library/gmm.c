/* Mixtures through the library: an engine whose limits cut the rows into tiles, chunks and batches
 * against the processor, and what only a caller can get wrong. test_gmm.py has the float64 EM. */
#include "support.h"

#include <math.h>

enum { N = 5000, D = 9, K = 3 };

static glc_gmm_options three_steps(void) {
    glc_gmm_options options;
    glc_gmm_options_init(&options, sizeof options);
    options.k = K;
    options.max_iter = 3;
    options.tol = 0;
    return options;
}

static void check_merging(glc_context *ctx, glc_data *data, const glc_model *larger) {
    glc_gmm_options options = three_steps();
    options.merge_from = larger;
    options.k = K + 1;
    glc_result *result = NULL;
    CHECK(glc_gmm(data, &options, &result) == GLC_ERR_ARGUMENT && !result);
    CHECK_CONTAINS(glc_error_message(ctx), "merge_from");
    options.k = 1;
    options.covariance = GLC_COVARIANCE_DIAGONAL;
    CHECK(glc_gmm(data, &options, &result) == GLC_ERR_ARGUMENT);
    options.covariance = GLC_COVARIANCE_FULL;
    CHECK_OK(ctx, glc_gmm(data, &options, &result));
    CHECK(result->k == 1 && result->sizes[0] == N);
    glc_result_destroy(result);
}

static glc_result *fit_on(glc_context *ctx, const glc_matrix *x, const double *weights) {
    glc_data *data = NULL;
    glc_result *result = NULL;
    const glc_gmm_options options = three_steps();
    CHECK_OK(ctx, glc_data_from_matrix(ctx, x, weights, NULL, &data));
    CHECK_OK(ctx, glc_gmm(data, &options, &result));
    check_merging(ctx, data, result->model);
    glc_data_destroy(data);
    glc_context_destroy(ctx);
    return result;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    static double values[N][D];
    static double weights[N];
    seed_numbers(1);
    for (size_t i = 0; i < N; i++) {
        weights[i] = (double)any_below(4);
        for (size_t j = 0; j < D; j++) values[i][j] = any_unit() + (j == i % K ? 0.5 : 0);
    }
    const glc_matrix x = {values, N, D, 0, GLC_FLOAT64};
    glc_result *found = fit_on(open_runner(argv[1], 2), &x, weights);
    glc_result *expected = fit_on(open_engine(GLC_ENGINE_CPU, 2), &x, weights);
    const glc_gmm_details *a = found->details;
    const glc_gmm_details *b = expected->details;
    CHECK(fabs(a->log_likelihood - b->log_likelihood) < 1e-5 * N);
    for (size_t i = 0; i < (size_t)K * D * D; i++)
        CHECK(fabs(a->covariances[i] - b->covariances[i]) < 1e-5);
    size_t differing = 0;
    for (size_t i = 0; i < N; i++) differing += found->labels[i] != expected->labels[i];
    CHECK(differing <= 2);
    glc_result_destroy(found);
    glc_result_destroy(expected);
    return 0;
}
