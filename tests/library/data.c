/* Data sets: the frame, missing values, scaling, and rows that arrive in pieces. */
#include "library/data/data.h"
#include "library/support.h"

#include <math.h>

enum { LONG = 2 * GLC_FRAME_ROWS + 100 };

static glc_context *ctx;

static glc_data_options options_with(glc_scale scale, glc_missing missing) {
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.scale = scale;
    options.missing = missing;
    return options;
}

static bool near(double found, double expected) {
    return fabs(found - expected) <= 1e-6 * fabs(expected);
}

static void offsets_and_units(void) {
    const double steps[] = {0, 1, 2, 50, 51, 52};
    const double offsets[] = {1.7e9, -1.7e15, 0, 0, 0, 0};
    const double units[] = {1, 1, 1e-25, 1e25, 1e-150, 1e150};
    for (size_t i = 0; i < COUNT(units); i++) {
        double x[COUNT(steps)];
        double weights[COUNT(steps)];
        for (size_t row = 0; row < COUNT(x); row++) {
            x[row] = offsets[i] + steps[row] * units[i];
            weights[row] = 1 / units[i];
        }
        const glc_kmeans_options options = until_stable(2);
        glc_result *result = fit(ctx, COLUMN(x), weights, NULL, &options);
        CHECK(near(result->centers[0] - offsets[i], units[i]));
        CHECK(near(result->centers[1] - offsets[i], 51 * units[i]));
        CHECK(fabs(result->inertia / units[i] - 4) < 1e-4 && logged[0] == '\0');
        glc_result_destroy(result);
    }
}

static void ordinary_floats_are_not_copied(void) {
    float x[] = {1, 2, 0, 4e9F};
    glc_data *data = NULL;
    CHECK_OK(ctx,
             glc_data_from_matrix(ctx, &(glc_matrix){x, 2, 2, 0, GLC_FLOAT32}, NULL, NULL, &data));
    CHECK(data->rows.x == x);
    glc_data_destroy(data);
    x[2] = 1e-20F;
    CHECK_OK(ctx,
             glc_data_from_matrix(ctx, &(glc_matrix){x, 2, 2, 0, GLC_FLOAT32}, NULL, NULL, &data));
    CHECK(data->rows.x != x && data->rows.x[2] == 0 && x[2] == 1e-20F);
    glc_data_destroy(data);
}

static void pieces_do_not_matter(void) {
    double *x = zeroed(LONG, 2 * sizeof *x);
    double *weights = zeroed(LONG, sizeof *weights);
    for (size_t i = 0; i < LONG; i++) {
        x[2 * i] = 1.7e9 + (double)i * any_unit();
        x[2 * i + 1] = i % 97 == 5 ? NAN : any_unit();
        weights[i] = any_unit();
    }
    const glc_data_options data_options = options_with(GLC_SCALE_ZSCORE, GLC_MISSING_DROP);
    const glc_kmeans_options options = until_stable(4);
    glc_result *whole =
        fit(ctx, &(glc_matrix){x, LONG, 2, 0, GLC_FLOAT64}, weights, &data_options, &options);
    for (size_t i = 0; i < LONG; i++) CHECK((whole->labels[i] == -1) == (i % 97 == 5));

    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_create(ctx, 2, &data_options, &data));
    for (size_t first = 0, count = 0; first < LONG; first += count) {
        count = glc_min(any_below(700), LONG - first);
        CHECK_OK(ctx, glc_data_append(data, &(glc_matrix){x + 2 * first, count, 2, 0, GLC_FLOAT64},
                                      weights + first));
    }
    glc_result *pieces = NULL;
    CHECK(glc_kmeans(data, &options, &pieces) == GLC_ERR_ARGUMENT);
    CHECK_OK(ctx, glc_data_finish(data));
    CHECK_OK(ctx, glc_kmeans(data, &options, &pieces));
    CHECK(same_bits(pieces, whole) && pieces->dropped == (LONG - 6) / 97 + 1);
    glc_result_destroy(pieces);
    glc_result_destroy(whole);
    glc_data_destroy(data);
    free(weights);
    free(x);
}

/* Large batches go through the frame on all threads, and must come out as they do on one. */
static void threads_do_not_matter(void) {
    enum { N = 200000, D = 4 };
    double *x = zeroed(N, D * sizeof *x);
    for (size_t i = 0; i < (size_t)N * D; i++) x[i] = i % D == 1 ? 1.7e9 + any_unit() : any_unit();
    for (size_t i = 70000; i < 130000; i++) x[i * D + 2] = 3e9 + (double)(i % 7); /* blurred */
    x[(size_t)150000 * D] = NAN;
    const glc_data_options data_options = options_with(GLC_SCALE_NONE, GLC_MISSING_DROP);
    glc_kmeans_options options = until_stable(2);
    options.max_iter = 3;
    const glc_matrix matrix = {x, N, D - 1, D, GLC_FLOAT64};
    glc_context *single = open_engine(GLC_ENGINE_CPU, 1);
    glc_result *expected = fit(single, &matrix, NULL, &data_options, &options);
    glc_result *found = fit(ctx, &matrix, NULL, &data_options, &options);
    CHECK(same_bits(found, expected) && found->labels[150000] == -1);
    CHECK_CONTAINS(logged, "column 3 is blurred");
    glc_result_destroy(found);
    glc_result_destroy(expected);
    glc_context_destroy(single);
    free(x);
}

static void scaling_and_filling(void) {
    /* Columns of very different units, a constant one, and a gap whose column's mean is 4. */
    const double x[] = {1e-30, 7, 2e30, 3e-30, 7, NAN, 5e-30, 7, 4e30, 7e-30, 7, 6e30};
    const glc_matrix matrix = {x, 4, 3, 0, GLC_FLOAT64};
    const glc_kmeans_options options = until_stable(1);
    const double inertias[] = {
        [GLC_SCALE_ZSCORE] = 4 + 4, [GLC_SCALE_MINMAX] = 20.0 / 36 + 8.0 / 16};
    for (glc_scale scale = GLC_SCALE_ZSCORE; scale <= GLC_SCALE_MINMAX; scale++) {
        const glc_data_options data_options = options_with(scale, GLC_MISSING_MEAN);
        glc_result *result = fit(ctx, &matrix, NULL, &data_options, &options);
        CHECK(near(result->centers[0], 4e-30) && result->centers[1] == 7 &&
              near(result->centers[2], 4e30));
        CHECK(near(result->inertia, inertias[scale]) && logged[0] == '\0');
        glc_result_destroy(result);
    }
    const glc_data_options unscaled = options_with(GLC_SCALE_NONE, GLC_MISSING_MEAN);
    glc_result_destroy(fit(ctx, &matrix, NULL, &unscaled, &options));
    CHECK_CONTAINS(logged, "warning: column 1: 4 values are below");
}

static void check_refused(const glc_matrix *x, const double *weights,
                          const glc_data_options *options, const char *message) {
    glc_data *data = NULL;
    CHECK(glc_data_from_matrix(ctx, x, weights, options, &data) == GLC_ERR_DATA && !data);
    CHECK_CONTAINS(glc_error_message(ctx), message);
}

static void later_rows(void) {
    double *x = zeroed(LONG, sizeof *x);
    const glc_matrix matrix = {x, LONG, 1, 0, GLC_FLOAT64};
    const glc_kmeans_options options = until_stable(2);
    for (size_t i = 0; i < LONG; i++) x[i] = (i < GLC_FRAME_ROWS ? 0 : 1.7e9) + (double)(i % 50);
    glc_result_destroy(fit(ctx, &matrix, NULL, NULL, &options));
    CHECK_CONTAINS(
        logged,
        "warning: column 1 is blurred: with shift 0, rounding to float32 moves values by up to 49");

    x[3] = NAN;
    x[5000] = 1e30;
    glc_data_options data_options = options_with(GLC_SCALE_NONE, GLC_MISSING_DROP);
    data_options.names = (const char *[]){"height"};
    check_refused(&matrix, NULL, &data_options,
                  "row 5001, column \"height\": 1e+30 is out of range");
    CHECK_CONTAINS(glc_error_message(ctx), "`unit` 9e+17");
    data_options.unit = 9e17;
    glc_result *result = fit(ctx, &matrix, NULL, &data_options, &options);
    CHECK(near(result->centers[result->labels[5000]], 1e30));
    glc_result_destroy(result);
    free(x);
}

static void check_logged(const glc_matrix *x, const double *weights, glc_scale scale, uint32_t k,
                         const char *message) {
    const glc_data_options data_options = options_with(scale, GLC_MISSING_ERROR);
    const glc_kmeans_options options = until_stable(k);
    glc_result_destroy(fit(ctx, x, weights, &data_options, &options));
    if (message) CHECK_CONTAINS(logged, message);
    CHECK(message || logged[0] == '\0');
}

static void losses_are_told_when_they_matter(void) {
    const double zero_among_timestamps[] = {0, 1.7e9, 1.7e9 + 1, 1.7e9 + 1500, 1.7e9 + 1501};
    check_logged(COLUMN(zero_among_timestamps), NULL, GLC_SCALE_NONE, 3, "column 1 is blurred");
    check_logged(COLUMN(zero_among_timestamps), NULL, GLC_SCALE_NONE, 1, NULL);
    const double inexact_but_apart[] = {0.1, 0.3, 0.1 + 0.2};
    check_logged(COLUMN(inexact_but_apart), NULL, GLC_SCALE_NONE, 2, NULL);
    const double noise[] = {0.3, 0.1 + 0.2};
    check_logged(COLUMN(noise), NULL, GLC_SCALE_ZSCORE, 2, "only 1 distinct row");
    check_logged(COLUMN(noise), (const double[]){1e-4, 1e-19}, GLC_SCALE_NONE, 2, NULL);
    check_logged(COLUMN(noise), (const double[]){1, 1e-20}, GLC_SCALE_NONE, 1,
                 "count as zero; rows affected: 1");

    double *x = zeroed(LONG, sizeof *x);
    double *weights = zeroed(LONG, sizeof *weights);
    for (size_t i = 0; i < LONG; i++) {
        /* A sentinel sets the shift. */
        x[i] = i < GLC_FRAME_ROWS ? 999999999 : (double)(i % 100 + i / 100 % 2 * 10000);
        weights[i] = i < GLC_FRAME_ROWS ? 0 : 1e-20;
    }
    check_logged(&(glc_matrix){x, LONG, 1, 0, GLC_FLOAT64}, weights, GLC_SCALE_NONE, 2,
                 "with shift 999999999");
    free(weights);
    free(x);
}

static void rows_without_values(void) {
    const double x[] = {0, 2, NAN, NAN, 4, NAN};
    const glc_kmeans_options options = until_stable(1);
    const glc_data_options filling = options_with(GLC_SCALE_NONE, GLC_MISSING_MEAN);
    glc_result *result = fit(ctx, &(glc_matrix){x, 3, 2, 0, GLC_FLOAT64}, NULL, &filling, &options);
    CHECK(result->labels[1] == -1 && result->dropped == 1 && result->sizes[0] == 2);
    glc_result_destroy(result);

    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_create(ctx, 1, NULL, &data));
    CHECK_OK(ctx, glc_data_skip(data, 2));
    CHECK_OK(ctx, glc_data_append(data, &(glc_matrix){x, 2, 1, 0, GLC_FLOAT64}, NULL));
    CHECK_OK(ctx, glc_data_skip(data, 1));
    CHECK_OK(ctx, glc_data_finish(data));
    CHECK(glc_data_skip(data, 1) == GLC_ERR_ARGUMENT);
    CHECK_OK(ctx, glc_kmeans(data, &options, &result));
    const int32_t labels[] = {-1, -1, 0, 0, -1};
    CHECK(result->n == 5 && memcmp(result->labels, labels, sizeof labels) == 0);
    CHECK(result->centers[0] == 1);
    glc_result_destroy(result);
    glc_data_destroy(data);
}

static void reading_back(void) {
    const double x[] = {NAN, 0, 1.7e9, 10, 1.7e9 + 4, 10, 1.7e9, NAN, 1.7e9 + 2, 16};
    const glc_data_options options = options_with(GLC_SCALE_MINMAX, GLC_MISSING_DROP);
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &(glc_matrix){x, 5, 2, 0, GLC_FLOAT64}, NULL, &options,
                                       &data));
    double rows[3 * 2];
    CHECK_OK(ctx, glc_data_read(data, 2, 3, rows));
    CHECK(rows[0] == 1.7e9 + 4 && rows[1] == 10 && isnan(rows[2]) && rows[4] == 1.7e9 + 2 &&
          near(rows[5], 16));
    CHECK(glc_data_read(data, 3, 3, rows) == GLC_ERR_ARGUMENT);
    glc_column_summary summary = {.size = sizeof summary};
    CHECK_OK(ctx, glc_data_summarize(data, 1, &summary));
    CHECK(near(summary.mean, 12) && near(summary.deviation, sqrt(8)) && near(summary.scale, 6));
    CHECK(near(summary.variance_share, 4.0 / 7));
    glc_data_destroy(data);
}

static void refusals(void) {
    const float gap[] = {1, NAN};
    const double infinite[] = {1, 2, -INFINITY};
    const double fine[] = {1, 2};
    const glc_data_options drop = options_with(GLC_SCALE_NONE, GLC_MISSING_DROP);
    const glc_data_options mean = options_with(GLC_SCALE_NONE, GLC_MISSING_MEAN);
    const glc_matrix one_row = {gap, 1, 2, 0, GLC_FLOAT32};
    check_refused(&one_row, NULL, NULL, "row 1, column 2: nan is a missing value");
    check_refused(&one_row, NULL, &drop, "every row has a missing value");
    check_refused(&one_row, NULL, &mean, "column 2 has no values");
    check_refused(COLUMN(infinite), NULL, &drop, "row 3, column 1: -inf is not a finite number");
    check_refused(COLUMN(fine), (const double[]){1, -2}, NULL, "row 2: the weight is -2");
    check_refused(COLUMN(fine), (const double[]){0, 0}, NULL, "every weight is zero");
    check_refused(&(glc_matrix){NULL, 0, 2, 0, GLC_FLOAT32}, NULL, NULL, "there are no rows");
}

int main(void) {
    ctx = open_engine(GLC_ENGINE_CPU, 2);
    offsets_and_units();
    ordinary_floats_are_not_copied();
    pieces_do_not_matter();
    threads_do_not_matter();
    scaling_and_filling();
    later_rows();
    losses_are_told_when_they_matter();
    rows_without_values();
    reading_back();
    refusals();
    glc_context_destroy(ctx);
    return 0;
}
