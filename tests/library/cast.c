/* Across tiles, chunks and rounds, CAST makes the moves of one thread on the processor. Rows on a
 * small lattice make ties of every kind. */
#include "library/support.h"

#include <stdlib.h>

enum { ROWS = 1300, COLUMNS = 9 };

static glc_result *grow(glc_context *ctx, const glc_matrix *x) {
    glc_cast_options options;
    glc_cast_options_init(&options, sizeof options);
    options.radius = 4;
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, x, NULL, NULL, &data));
    CHECK_OK(ctx, glc_cast(data, &options, &result));
    glc_data_destroy(data);
    return result;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *ctx = open_runner(argv[1], 3);
    const glc_context_options options = logging_options(GLC_ENGINE_CPU, 1);
    glc_context *plain = open_with(&options);
    seed_numbers(1);
    double *values = zeroed((size_t)ROWS * COLUMNS, sizeof *values);
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
        values[i] = i % COLUMNS % 4 == 0 ? (double)any_below(9) : 0;
    const glc_matrix x = {values, ROWS, COLUMNS, 0, GLC_FLOAT64};
    glc_result *expected = grow(plain, &x);
    glc_result *result = grow(ctx, &x);
    const glc_cast_details *moves = result->details;
    CHECK(result->k > 1 && glc_result_hash(result) == glc_result_hash(expected));
    CHECK(moves->removals > 0 && moves->additions == ROWS + moves->removals);
    CHECK(moves->removals == ((const glc_cast_details *)expected->details)->removals);
    glc_result_destroy(expected);
    glc_result_destroy(result);
    free(values);
    glc_context_destroy(plain);
    glc_context_destroy(ctx);
    return 0;
}
