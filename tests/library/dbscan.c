/* Across chunks and batches, DBSCAN gives the labels and core rows of the paper's plain loop. Rows
 * on a lattice put many pairs exactly at eps, and some rows are dropped. */
#include "library/support.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS = 1100, COLUMNS = 5, EPS = 2, MIN_POINTS = 5 };

static double rows[ROWS][COLUMNS];
static bool is_core[ROWS];
static int32_t labels[ROWS];

static bool are_near(size_t a, size_t b) {
    double sum = 0;
    for (size_t j = 0; j < COLUMNS; j++) sum += pow(rows[a][j] - rows[b][j], 2);
    return sum <= EPS * EPS;
}

static void grow(size_t first, int32_t cluster) {
    size_t seeds[ROWS] = {first};
    labels[first] = cluster;
    for (size_t count = 1; count > 0;) {
        const size_t seed = seeds[--count];
        for (size_t i = 0; i < ROWS; i++) {
            if (labels[i] >= 0 || !are_near(seed, i)) continue;
            labels[i] = cluster;
            if (is_core[i]) seeds[count++] = i;
        }
    }
}

static size_t cluster_plainly(void) {
    for (size_t a = 0; a < ROWS; a++) {
        size_t neighbors = 0;
        for (size_t b = 0; b < ROWS; b++) neighbors += are_near(a, b);
        is_core[a] = neighbors >= MIN_POINTS;
        labels[a] = -1;
    }
    int32_t k = 0;
    for (size_t i = 0; i < ROWS; i++)
        if (is_core[i] && labels[i] < 0) grow(i, k++);
    return (size_t)k;
}

static void blurred_eps_needs_the_doubles(glc_context *ctx) {
    const double times[] = {1700000000, 1600000000, 1700000050};
    const glc_matrix x = {times, 3, 1, 0, GLC_FLOAT64};
    glc_dbscan_options options;
    glc_dbscan_options_init(&options, sizeof options);
    options.eps = 10;
    options.min_points = 2;
    glc_data_options intake;
    glc_data_options_init(&intake, sizeof intake);
    for (; intake.keep_doubles <= 1; intake.keep_doubles++) {
        glc_data *data = NULL;
        glc_result *result = NULL;
        CHECK_OK(ctx, glc_data_from_matrix(ctx, &x, NULL, &intake, &data));
        const glc_status status = glc_dbscan(data, &options, &result);
        CHECK(intake.keep_doubles ? status == GLC_OK && result->k == 0 : status == GLC_ERR_DATA);
        if (!intake.keep_doubles) CHECK_CONTAINS(glc_error_message(ctx), "keep_doubles");
        glc_result_destroy(result);
        glc_data_destroy(data);
    }
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *ctx = open_runner(argv[1], 3);
    blurred_eps_needs_the_doubles(ctx);
    seed_numbers(1);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < COLUMNS; j++) rows[i][j] = i % 97 == j ? NAN : (double)any_below(9);
    glc_data_options intake;
    glc_data_options_init(&intake, sizeof intake);
    intake.missing = GLC_MISSING_DROP;
    glc_dbscan_options options;
    glc_dbscan_options_init(&options, sizeof options);
    options.eps = EPS;
    options.min_points = MIN_POINTS;
    const glc_matrix x = {rows, ROWS, COLUMNS, 0, GLC_FLOAT64};
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &x, NULL, &intake, &data));
    CHECK_OK(ctx, glc_dbscan(data, &options, &result));
    const glc_dbscan_details *details = result->details;
    CHECK(result->k > 1 && result->k == cluster_plainly());
    for (size_t i = 0; i < ROWS; i++)
        CHECK(result->labels[i] == labels[i] && details->is_core[i] == is_core[i]);

    double distances[ROWS];
    size_t count = ROWS;
    CHECK_OK(ctx, glc_dbscan_k_distances(data, &options, distances, &count));
    CHECK(count == details->core + details->border + details->noise);
    CHECK(distances[details->core - 1] == EPS && distances[details->core] > EPS);
    CHECK(glc_predict(ctx, result->model, &x, NULL, labels, NULL) == GLC_ERR_ARGUMENT);
    glc_result_destroy(result);
    glc_data_destroy(data);
    glc_context_destroy(ctx);
    return 0;
}
