/* Quartiles, categories' weights, and the extremes that a model keeps. */
#include "library/data/data.h"
#include "library/data/quartiles.h"
#include "library/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static int ascending(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

static double quantile(const float *sorted, size_t n, double share) {
    const double place = share * (double)(n - 1);
    const double below = sorted[(size_t)floor(place)];
    return below + (sorted[(size_t)ceil(place)] - below) * (place - floor(place));
}

/* Columns take turns: of all sizes and signs, full of ties, or apart in their last bits alone. */
static float any_value(size_t column) {
    if (column % 3 == 0) return (float)ldexp(any_unit() - 0.5, (int)any_below(20));
    return column % 3 == 1 ? (float)any_below(3) - 1 : -1 - (float)any_below(600) * 0x1p-23F;
}

static void quartiles_are_those_of_a_sort(size_t n, size_t d) {
    float *x = zeroed(n * d, sizeof *x);
    float *sorted = zeroed(n, sizeof *sorted);
    for (size_t at = 0; at < n * d; at++)
        x[at] = at >= d && !any_below(9) ? NAN : any_value(at % d);
    glc_quartiles *found = NULL;
    CHECK_OK(ctx, glc_column_quartiles(ctx, &(glc_rows){x, .n = n, .d = d, .stride = d}, &found));
    for (size_t j = 0; j < d; j++) {
        size_t count = 0;
        for (size_t i = 0; i < n; i++)
            if (!isnan(x[i * d + j])) sorted[count++] = x[i * d + j];
        qsort(sorted, count, sizeof *sorted, ascending);
        CHECK(found[j].lower == quantile(sorted, count, 0.25));
        CHECK(found[j].median == quantile(sorted, count, 0.5));
        CHECK(found[j].upper == quantile(sorted, count, 0.75));
    }
    free(found);
    free(sorted);
    free(x);
}

/* 0 to 1000 have an interquartile range of 500. Filled to 1,999 rows, they would have one of 1. */
static void fills_only_halve_a_range(glc_missing missing) {
    static double x[1999][2];
    for (size_t i = 0; i < COUNT(x); i++) x[i][0] = i <= 1000 ? (double)i : NAN;
    const glc_data_options options = options_with(GLC_SCALE_ROBUST, missing);
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &(glc_matrix){x, COUNT(x), 2, 0, GLC_FLOAT64}, NULL,
                                       &options, &data));
    glc_column_summary column = {.size = sizeof column};
    CHECK_OK(ctx, glc_data_summarize(data, 0, &column));
    CHECK(near(column.scale, 250));
    glc_data_destroy(data);
}

/* A number, then a category of three values, which the last row lacks. */
static const double table[][4] = {{100, 1, 0, 0}, {200, 0, 1, 0}, {400, 0, 0, 1},
                                  {900, 1, 0, 0}, {NAN, 1, 0, 0}, {300, NAN, NAN, NAN}};
static const glc_matrix mixed = {table, COUNT(table), 4, 0, GLC_FLOAT64};
static const uint32_t categories[] = {0, 7, 7, 7};

static glc_data *with_category(const glc_matrix *x, glc_scale scale, glc_metric metric) {
    glc_data_options options = options_with(scale, GLC_MISSING_MEDIAN);
    options.categories = categories;
    options.metric = metric;
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, x, NULL, &options, &data));
    return data;
}

static void a_category_has_variance_one(glc_scale scale) {
    glc_data *data = with_category(&mixed, scale, GLC_METRIC_EUCLIDEAN);
    glc_column_summary columns[4];
    double variance = 0;
    for (size_t j = 0; j < 4; j++) {
        columns[j].size = sizeof columns[j];
        CHECK_OK(ctx, glc_data_summarize(data, j, &columns[j]));
        if (j > 0) variance += pow(columns[j].deviation / columns[j].scale, 2);
    }
    CHECK(near(variance, 1) && columns[1].scale == columns[3].scale);
    CHECK((columns[0].scale == 1) == (scale == GLC_SCALE_NONE));
    double filled[2][4];
    CHECK_OK(ctx, glc_data_read(data, 4, 2, filled[0]));
    CHECK(near(filled[0][0], 300) && near(filled[1][1], 0.6) && near(filled[1][3], 0.2));
    glc_data_destroy(data);
}

static void two_values_lie_one_apart(glc_metric metric) {
    glc_data *data = with_category(&mixed, GLC_SCALE_MINMAX, metric);
    const float *x = data->rows.x;
    const double a = fabs((double)x[1] - x[5]);
    const double b = fabs((double)x[2] - x[6]);
    const double apart[] = {[GLC_METRIC_EUCLIDEAN] = hypot(a, b),
                            [GLC_METRIC_MANHATTAN] = a + b,
                            [GLC_METRIC_CHEBYSHEV] = fmax(a, b)};
    CHECK(near(apart[metric], 1));
    glc_data_destroy(data);
}

static void a_rare_value_is_no_outlier(void) {
    static double x[1000][4];
    for (size_t i = 0; i < COUNT(x); i++) x[i][i == 0 ? 2 : 1] = 1;
    glc_data *data = with_category(&(glc_matrix){x, COUNT(x), 4, 0, GLC_FLOAT64}, GLC_SCALE_ZSCORE,
                                   GLC_METRIC_EUCLIDEAN);
    CHECK(near(glc_row_distance(&data->rows, 0, glc_row(&data->rows, 1)), 4 * 4));
    glc_data_destroy(data);
}

static glc_model *reopened(const glc_model *model) {
    const size_t size = glc_model_save(model, NULL, 0);
    void *bytes = zeroed(size, 1);
    glc_model_save(model, bytes, size);
    glc_model *copy = NULL;
    CHECK_OK(ctx, glc_model_load(ctx, bytes, size, &copy));
    free(bytes);
    return copy;
}

static void check_extremes(const glc_model *fitted, const glc_matrix *x) {
    glc_model *model = reopened(fitted);
    for (size_t j = 0; j < x->d; j++) {
        const float *column = (const float *)x->values + j;
        double least = INFINITY;
        double greatest = -INFINITY;
        for (size_t i = 0; i < x->n; i++) {
            least = fmin(least, column[i * x->stride]);
            greatest = fmax(greatest, column[i * x->stride]);
        }
        CHECK(near(model->least[j], least) && near(model->greatest[j], greatest));
    }
    glc_model_destroy(model);
}

/* The last row holds the extremes of a column, so that a stream's unfinished block must count. */
static void models_keep_the_extremes(size_t n, size_t d, size_t stride, glc_scale scale) {
    float *values = zeroed(n * stride, sizeof *values);
    for (size_t at = 0; at < n * stride; at++)
        values[at] = (float)(any_unit() + 1 + (double)(at % stride));
    values[(n - 1) * stride] = -0.5F;
    const glc_matrix x = {values, n, d, stride, GLC_FLOAT32};
    const glc_data_options data_options = options_with(scale, GLC_MISSING_ERROR);
    const glc_kmeans_options options = until_stable(1);
    glc_result *result = fit(ctx, &x, NULL, &data_options, &options);
    check_extremes(result->model, &x);
    glc_result_destroy(result);

    glc_stream *stream = NULL;
    CHECK_OK(ctx, glc_stream_create(ctx, d, &data_options, NULL, &stream));
    CHECK_OK(ctx, glc_stream_feed(stream, &x, NULL));
    for (uint32_t quick = 0; quick < 2; quick++) {
        glc_stream_query query;
        glc_stream_query_init(&query, sizeof query);
        query.quick = quick;
        CHECK_OK(ctx, glc_stream_clusters(stream, &query, &result));
        check_extremes(result->model, &x);
        glc_result_destroy(result);
    }
    glc_stream_destroy(stream);
    free(values);
}

/* Past its first rows, a stream takes the weights from its running statistics. */
static void a_stream_weighs_categories_alike(glc_scale scale) {
    static double x[GLC_FRAME_ROWS + 500][4];
    for (size_t i = 0; i < COUNT(x); i++) {
        x[i][0] = any_unit();
        x[i][1 + i * i % 5 % 3] = 1;
    }
    const glc_matrix rows = {x, COUNT(x), 4, 0, GLC_FLOAT64};
    glc_data_options data_options = options_with(scale, GLC_MISSING_ERROR);
    data_options.categories = categories;
    const glc_kmeans_options options = until_stable(1);
    glc_result *whole = fit(ctx, &rows, NULL, &data_options, &options);

    glc_stream_options stream_options;
    glc_stream_options_init(&stream_options, sizeof stream_options);
    stream_options.k = 1;
    glc_stream *stream = NULL;
    glc_result *streamed = NULL;
    CHECK_OK(ctx, glc_stream_create(ctx, 4, &data_options, &stream_options, &stream));
    CHECK_OK(ctx, glc_stream_survey(stream, &rows, NULL));
    CHECK_OK(ctx, glc_stream_end_survey(stream));
    CHECK_OK(ctx, glc_stream_feed(stream, &rows, NULL));
    CHECK_OK(ctx, glc_stream_clusters(stream, NULL, &streamed));
    CHECK(fabs(streamed->inertia / whole->inertia - 1) < 1e-4);
    glc_model *model = reopened(streamed->model);
    CHECK(memcmp(model->categories, categories, sizeof categories) == 0);
    glc_model_destroy(model);
    glc_result_destroy(streamed);
    glc_result_destroy(whole);
    glc_stream_destroy(stream);
}

static void check_refused(const glc_matrix *x, const glc_data_options *options, const char *words) {
    glc_data *data = NULL;
    CHECK(glc_data_from_matrix(ctx, x, NULL, options, &data) != GLC_OK);
    CHECK(strstr(glc_error_message(ctx), words) != NULL);
}

static void refusals(void) {
    glc_data_options options = options_with(GLC_SCALE_ROBUST, GLC_MISSING_MEDIAN);
    const double far[] = {1e-9, 2e-9, 3e-9, 4e-9, 1e11};
    check_refused(COLUMN(far), &options, "column 1: 1e+11 is too far out");
    check_refused(&(glc_matrix){table[5], 1, 2, 0, GLC_FLOAT64}, &options,
                  "column 2 has no values");
    options.categories = (const uint32_t[]){7, 0, 7, 7};
    check_refused(&mixed, &options, "between the indicators of category 7");

    const double huge[] = {1e30, 1, 0, 0, -1e30, 0, 1, 0};
    options = options_with(GLC_SCALE_NONE, GLC_MISSING_ERROR);
    options.categories = categories;
    check_refused(&(glc_matrix){huge, 2, 4, 0, GLC_FLOAT64}, &options, "compared with a category");
}

int main(void) {
    ctx = open_engine(GLC_ENGINE_CPU, 2);
    for (size_t n = 1; n < 10; n++) quartiles_are_those_of_a_sort(n, 6);
    quartiles_are_those_of_a_sort(4000, 70);
    fills_only_halve_a_range(GLC_MISSING_MEAN);
    fills_only_halve_a_range(GLC_MISSING_MEDIAN);
    a_category_has_variance_one(GLC_SCALE_NONE);
    a_category_has_variance_one(GLC_SCALE_ZSCORE);
    a_category_has_variance_one(GLC_SCALE_ROBUST);
    two_values_lie_one_apart(GLC_METRIC_EUCLIDEAN);
    two_values_lie_one_apart(GLC_METRIC_MANHATTAN);
    two_values_lie_one_apart(GLC_METRIC_CHEBYSHEV);
    a_rare_value_is_no_outlier();
    models_keep_the_extremes(40001, 3, 3, GLC_SCALE_NONE);
    models_keep_the_extremes(5000, 5, 7, GLC_SCALE_NONE);
    models_keep_the_extremes(50, 300, 300, GLC_SCALE_ZSCORE);
    for (glc_scale scale = GLC_SCALE_NONE; scale <= GLC_SCALE_MINMAX; scale++)
        a_stream_weighs_categories_alike(scale);
    refusals();
    glc_context_destroy(ctx);
    return 0;
}
