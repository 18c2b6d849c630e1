/* Across tiles, chunks and passes, and with its shortcuts, k-centers gives the plain loop's bits;
 * and its model gives its labels. Rows on a small lattice make ties and near ties of every kind. */
#include "library/support.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS = 2100, COLUMNS = 9, CENTERS = 24 };

static glc_result *cover(glc_context *ctx, const glc_matrix *x, glc_metric metric) {
    glc_data_options intake;
    glc_data_options_init(&intake, sizeof intake);
    intake.metric = metric;
    glc_kcenters_options options;
    glc_kcenters_options_init(&options, sizeof options);
    options.k = CENTERS;
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, x, NULL, &intake, &data));
    CHECK_OK(ctx, glc_kcenters(data, &options, &result));
    glc_data_destroy(data);
    return result;
}

static void check_metric(glc_context *plain, glc_context *ctx, const glc_matrix *x,
                         glc_metric metric) {
    glc_result *expected = cover(plain, x, metric);
    glc_result *result = cover(ctx, x, metric);
    CHECK(result->k == CENTERS && same_bits(expected, result));
    int32_t labels[ROWS];
    CHECK_OK(ctx, glc_predict(ctx, result->model, x, NULL, labels, NULL));
    CHECK(memcmp(labels, expected->labels, sizeof labels) == 0);
    glc_result_destroy(expected);
    glc_result_destroy(result);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *ctx = open_runner(argv[1], 3);
    glc_context_options options = logging_options(GLC_ENGINE_CPU, 1);
    options.prune = GLC_PRUNE_OFF;
    glc_context *plain = open_with(&options);
    seed_numbers(1);
    double *values = zeroed((size_t)ROWS * COLUMNS, sizeof *values);
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
        values[i] = i % COLUMNS % 4 == 0 ? 0.1 * (double)any_below(9) : 0;
    const glc_matrix x = {values, ROWS, COLUMNS, 0, GLC_FLOAT64};
    for (int metric = GLC_METRIC_EUCLIDEAN; metric <= GLC_METRIC_RMSD; metric++)
        check_metric(plain, ctx, &x, (glc_metric)metric);
    free(values);
    glc_context_destroy(plain);
    glc_context_destroy(ctx);
    return 0;
}
