/* The map's bits on runners whose limits force pages, chunks and shortcuts, against plain cpu. */
#include "support.h"

enum { ROWS = 1500, COLUMNS = 7 };

static glc_result *map_on(const char *runner, const float *values, const double *weights) {
    glc_context *ctx = open_runner(runner, 2);
    const glc_matrix x = {values, ROWS, COLUMNS, 0, GLC_FLOAT32};
    glc_som_options options;
    glc_som_options_init(&options, sizeof options);
    options.columns = 19;
    options.rows = 15;
    options.topology = GLC_TOPOLOGY_HEXAGONAL;
    options.epochs = 6;
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &x, weights, NULL, &data));
    CHECK_OK(ctx, glc_som(data, &options, &result));
    glc_data_destroy(data);
    glc_context_destroy(ctx);
    return result;
}

int main(int count, char **arguments) {
    static float values[ROWS * COLUMNS];
    static double weights[ROWS];
    seed_numbers(8);
    for (size_t i = 0; i < COUNT(values); i++) values[i] = (float)(any_unit() - 0.7);
    for (size_t i = 0; i < ROWS; i++) weights[i] = (double)any_below(4) * any_unit();

    glc_result *found = map_on(count > 1 ? arguments[1] : "cpu", values, weights);
    glc_result *plain = map_on("scalar", values, weights);
    if (found && plain) {
        const glc_som_details *a = found->details;
        const glc_som_details *b = plain->details;
        CHECK(same_bits(found, plain));
        CHECK(a->quantization_error == b->quantization_error);
        CHECK(a->topographic_error == b->topographic_error && b->topographic_error > 0);
    }
    glc_result_destroy(found);
    glc_result_destroy(plain);
    return 0;
}
