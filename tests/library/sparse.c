/* Sparse rows give the bits of the same rows written out, on every engine; and bad ones are named.
 */
#include "library/data/data.h"
#include "library/engines/distances.h"
#include "library/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct shape {
    size_t n, d, entries; /* in a row, about */
    uint32_t k;
    bool weighted;
} shape;

/* Between them: several tiles, chunks and segments; whole, narrow and last panels; lanes of every
 * length; ties; and one column. */
static const shape shapes[] = {{1300, 23, 4, 5, false},
                               {150, 23, 2, 19, true},
                               {40, 1, 1, 2, false},
                               {60, 1201, 150, 9, true}};

typedef struct corpus {
    glc_matrix dense;
    glc_sparse_matrix sparse;
    double *weights;
    size_t zero_rows;
} corpus;

/* Every 13th row is empty, and some entries are stored zeros or so small that they are flushed. */
static double any_value(size_t row) {
    if (row % 13 == 5 || any_below(20) == 0) return 0;
    if (any_below(30) == 0) return 1e-15;
    return row % 2 ? any_unit() - 0.3 : (double)(1 + any_below(2));
}

static corpus make_corpus(const shape *s) {
    double *dense = zeroed(s->n * s->d, sizeof *dense);
    double *values = zeroed(s->n * s->d + 1, sizeof *values);
    uint32_t *columns = zeroed(s->n * s->d + 1, sizeof *columns);
    size_t *starts = zeroed(s->n + 1, sizeof *starts);
    corpus c = {{dense, s->n, s->d, 0, GLC_FLOAT64},
                {s->n, s->d, starts, columns, values, GLC_FLOAT64},
                .weights = s->weighted ? zeroed(s->n, sizeof(double)) : NULL};
    size_t end = starts[0] = 1; /* as in a slice of a larger matrix */
    for (size_t i = 0; i < s->n; i++) {
        bool zero = true;
        for (uint32_t j = 0; j < s->d; j++) {
            if (any_below(s->d) >= s->entries) continue;
            columns[end] = j;
            values[end] = dense[i * s->d + j] = any_value(i);
            zero = values[end++] == 0 && zero;
        }
        starts[i + 1] = end;
        c.zero_rows += zero;
        if (c.weights) c.weights[i] = i % 7 ? 100 * any_unit() : 0;
    }
    return c;
}

static void free_corpus(const corpus *c) {
    free((void *)c->dense.values);
    free((void *)c->sparse.values);
    free((void *)c->sparse.columns);
    free((void *)c->sparse.starts);
    free(c->weights);
}

static glc_data_options cosine(void) {
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.metric = GLC_METRIC_COSINE;
    return options;
}

static glc_result *fit_data(glc_context *ctx, glc_data *data, const glc_kmeans_options *options) {
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_kmeans(data, options, &result));
    return result;
}

static glc_scores score(glc_context *ctx, glc_data *data, const glc_result *result) {
    glc_score_options options;
    glc_score_options_init(&options, sizeof options);
    options.sample = 30;
    glc_scores scores = {.size = sizeof scores};
    CHECK_OK(ctx, glc_score(data, result->labels, result->n, &options, &scores));
    return scores;
}

static bool same_number(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static void check_same_scores(glc_scores a, glc_scores b) {
    CHECK(a.n == b.n && a.inertia == b.inertia);
    CHECK(same_number(a.davies_bouldin, b.davies_bouldin));
    CHECK(same_number(a.calinski_harabasz, b.calinski_harabasz));
    CHECK(same_number(a.dunn, b.dunn) && same_number(a.silhouette, b.silhouette));
}

static void check_prediction(glc_context *ctx, const corpus *c, const glc_result *result) {
    int32_t *labels = zeroed(result->n, sizeof *labels);
    const char *engine = NULL;
    CHECK_OK(ctx, glc_predict_sparse(ctx, result->model, &c->sparse, NULL, labels, &engine));
    CHECK(memcmp(labels, result->labels, result->n * sizeof *labels) == 0);
    CHECK(strcmp(engine, result->engine) == 0);
    free(labels);
}

/* Labels seldom show a distance's last bit, so this compares the distances themselves: each row's
 * least, greatest and sum, over enough centers to need a wide panel. */
static float *folds_of(glc_data *data, const float *centers, size_t k) {
    const size_t n = data->rows.n;
    float weights[256];
    for (size_t c = 0; c < k; c++) weights[c] = 1;
    float *found = zeroed(3 * n, sizeof *found);
    const glc_distance_query query = {GLC_REDUCE_SUM,
                                      0,
                                      n,
                                      centers,
                                      k,
                                      .least = found,
                                      .greatest = found + n,
                                      .sum = found + 2 * n,
                                      .weights = weights};
    double seconds = 0;
    CHECK_OK(data->ctx, glc_data_enter(data, k, &seconds));
    CHECK_OK(data->ctx, glc_reduce_distances(data->points, &query));
    glc_engine_leave(data->ctx);
    return found;
}

static void check_same_distances(glc_data *dense, glc_data *sparse) {
    enum { K = 12 };
    float *centers = zeroed(K * dense->rows.d, sizeof *centers);
    const double largest = 1 / sqrt((double)dense->rows.d);
    for (size_t i = 0; i < K * dense->rows.d; i++) centers[i] = (float)(largest * any_unit());
    float *expected = folds_of(dense, centers, K);
    float *found = folds_of(sparse, centers, K);
    CHECK(dense->rows.n == sparse->rows.n);
    for (size_t i = 0; i < 3 * dense->rows.n; i++) CHECK(found[i] == expected[i]);
    free(centers);
    free(expected);
    free(found);
}

static void test_equals_dense(glc_context *scalar, glc_context *ctx, const shape *s) {
    const corpus c = make_corpus(s);
    const glc_data_options data_options = cosine();
    glc_data *dense = NULL;
    glc_data *sparse = NULL;
    CHECK_OK(scalar, glc_data_from_matrix(scalar, &c.dense, c.weights, &data_options, &dense));
    CHECK_OK(ctx, glc_data_from_sparse(ctx, &c.sparse, c.weights, NULL, &sparse));
    check_same_distances(dense, sparse);
    for (glc_init init = GLC_INIT_KMEANSPP; init <= GLC_INIT_FIRST; init++) {
        glc_kmeans_options options = until_stable(s->k);
        options.init = init;
        options.max_iter = 4;
        options.tol = init == GLC_INIT_RANDOM ? 0.5 : 0;
        glc_result *expected = fit_data(scalar, dense, &options);
        glc_result *result = fit_data(ctx, sparse, &options);
        CHECK(same_bits(expected, result));
        CHECK(result->dropped == c.zero_rows && result->labels[5] == -1);
        if (init == GLC_INIT_KMEANSPP) {
            check_prediction(ctx, &c, result);
            check_same_scores(score(scalar, dense, expected), score(ctx, sparse, result));
        }
        glc_result_destroy(expected);
        glc_result_destroy(result);
    }
    glc_data_destroy(dense);
    glc_data_destroy(sparse);
    free_corpus(&c);
}

static glc_sparse_matrix two_rows(const size_t *starts, const uint32_t *columns, const float *x) {
    return (glc_sparse_matrix){2, 3, starts, columns, x, GLC_FLOAT32};
}

static const size_t good_starts[] = {0, 1, 3};
static const uint32_t good_columns[] = {0, 1, 2};
static const float good_values[] = {1, 3, 4};

/* All centers are farther than a right angle, where a panel's unused places would lie. */
static void test_padding_never_wins(glc_context *ctx) {
    const size_t starts[] = {0, 1, 2, 3};
    const glc_sparse_matrix axes = {3, 3, starts, good_columns, good_values, GLC_FLOAT32};
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_sparse(ctx, &axes, NULL, NULL, &data));
    const glc_kmeans_options options = until_stable(3);
    glc_result *result = fit_data(ctx, data, &options);
    const glc_sparse_matrix away =
        two_rows((size_t[]){0, 3, 3}, good_columns, (float[]){-1, -1, -1});
    int32_t labels[2];
    CHECK_OK(ctx, glc_predict_sparse(ctx, result->model, &away, NULL, labels, NULL));
    CHECK(labels[0] == 0 && labels[1] == -1);
    glc_result_destroy(result);
    glc_data_destroy(data);
}

static void test_notes(glc_context *ctx) {
    const corpus c = make_corpus(&(shape){6000, 23, 2, 1, false});
    const glc_kmeans_options options = until_stable(1);
    glc_data *data = NULL;
    clear_log();
    CHECK_OK(ctx, glc_data_from_sparse(ctx, &c.sparse, NULL, NULL, &data));
    CHECK(strstr(logged, "label -1") != NULL);
    glc_result_destroy(fit_data(ctx, data, &options));
    glc_data_destroy(data);
    free_corpus(&c);
}

static glc_model *saved_and_loaded(glc_context *ctx, const glc_model *model) {
    const size_t size = glc_model_save(model, NULL, 0);
    void *bytes = zeroed(size, 1);
    (void)glc_model_save(model, bytes, size);
    glc_model *loaded = NULL;
    CHECK_OK(ctx, glc_model_load(ctx, bytes, size, &loaded));
    free(bytes);
    return loaded;
}

/* The longest loop that a shader can meet: a row with every fourth of the most columns. It has
 * cosine 2^-9 with the first center, and 2^-8 with the second, all of that from its last entry. */
static void test_widest(glc_context *ctx, bool refused) {
    enum { D = GLC_MAX_SPARSE_COLUMNS, LONG = D / 4 };
    uint32_t *columns = zeroed(LONG, sizeof *columns);
    float *values = zeroed(LONG, sizeof *values);
    for (uint32_t e = 0; e < LONG; e++) {
        columns[e] = 4 * e + 3;
        values[e] = e + 1 < LONG ? 1 : 2;
    }
    const glc_sparse_matrix ends = {
        2, D, (size_t[]){0, 1, 2}, (uint32_t[]){3, D - 1}, good_values, GLC_FLOAT32};
    const glc_sparse_matrix row = {1, D, (size_t[]){0, LONG}, columns, values, GLC_FLOAT32};
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_sparse(ctx, &ends, NULL, NULL, &data));
    const glc_kmeans_options options = until_stable(2);
    glc_result *result = NULL;
    CHECK(glc_kmeans(data, &options, &result) == (refused ? GLC_ERR_UNSUPPORTED : GLC_OK));
    if (refused) {
        CHECK(strstr(glc_error_message(ctx), "use `GLC_ENGINE_CPU`"));
    } else {
        glc_model *model = saved_and_loaded(ctx, result->model);
        int32_t label = -1;
        CHECK_OK(ctx, glc_predict_sparse(ctx, model, &row, NULL, &label, NULL));
        CHECK(label == 1 && model->centers[2 * D - 1] == 1);
        glc_model_destroy(model);
    }
    glc_result_destroy(result);
    glc_data_destroy(data);
    free(columns);
    free(values);
}

static void check_refused(glc_context *ctx, glc_sparse_matrix x, const double *weights,
                          const glc_data_options *options, const char *words) {
    glc_data *data = NULL;
    CHECK(glc_data_from_sparse(ctx, &x, weights, options, &data) != GLC_OK && !data);
    check_at(strstr(glc_error_message(ctx), words) != NULL, __FILE__, __LINE__, words,
             glc_error_message(ctx));
}

static void test_bad_matrices(glc_context *ctx) {
    const struct {
        glc_sparse_matrix x;
        const char *words;
    } cases[] = {
        {two_rows(NULL, good_columns, good_values), "`starts` is NULL"},
        {two_rows(good_starts, NULL, good_values), "`columns` is NULL"},
        {two_rows(good_starts, good_columns, NULL), "`values` is NULL"},
        {two_rows((size_t[]){0, 2, 1}, good_columns, good_values), "row 2 starts at entry 2"},
        {two_rows((size_t[]){0, 9, 9}, good_columns, good_values), "expected 0 to 3 entries"},
        {two_rows(good_starts, (uint32_t[]){0, 1, 3}, good_values), "index 3, expected 0..2"},
        {two_rows(good_starts, (uint32_t[]){0, 2, 1}, good_values), "index 1 after 2"},
        {two_rows(good_starts, (uint32_t[]){0, 1, 1}, good_values), "index 1 after 1"},
        {two_rows(good_starts, good_columns, (float[]){1, 1, NAN}), "row 2, column 3: nan"},
        {two_rows(good_starts, good_columns, (float[]){INFINITY, 1, 1}), "row 1, column 1: inf"},
        {two_rows(good_starts, good_columns, (float[]){0, 0, 0}), "every row"},
        {{.d = 3}, "no rows"},
        {{.d = 0}, "0 columns"},
        {{.d = GLC_MAX_SPARSE_COLUMNS + 1}, "expected 1..1048576"},
        {{.d = 3, .type = (glc_type)7}, "type"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        check_refused(ctx, cases[i].x, NULL, NULL, cases[i].words);
}

static void test_bad_options(glc_context *ctx) {
    const glc_sparse_matrix x = two_rows(good_starts, good_columns, good_values);
    check_refused(ctx, x, (double[]){1, -1}, NULL, "row 2: the weight is -1");
    check_refused(ctx, x, (double[]){0, 0}, NULL, "every weight is zero");
    glc_data_options options[] = {cosine(), cosine(), cosine(), cosine()};
    options[0].metric = GLC_METRIC_EUCLIDEAN;
    options[1].scale = GLC_SCALE_ZSCORE;
    options[2].missing = GLC_MISSING_MEAN;
    options[3].shift = (double[]){1, 1, 1};
    const char *words[] = {"cosine", "scale", "mean", "shift"};
    for (size_t i = 0; i < COUNT(options); i++) check_refused(ctx, x, NULL, &options[i], words[i]);
}

static void test_bad_predictions(glc_context *ctx) {
    const glc_matrix dense = {good_values, 1, 3, 0, GLC_FLOAT32};
    const glc_kmeans_options options = until_stable(1);
    const glc_data_options by_cosine = cosine();
    glc_result *euclidean = fit(ctx, &dense, NULL, NULL, &options);
    glc_result *result = fit(ctx, &dense, NULL, &by_cosine, &options);
    glc_sparse_matrix x = two_rows(good_starts, good_columns, (float[]){1, NAN, 1});
    int32_t labels[2];
    CHECK(glc_predict_sparse(ctx, euclidean->model, &x, NULL, labels, NULL) == GLC_ERR_ARGUMENT);
    CHECK(glc_predict_sparse(ctx, result->model, &x, NULL, NULL, NULL) == GLC_ERR_ARGUMENT);

    glc_predict_options later;
    glc_predict_options_init(&later, sizeof later);
    later.first_row = 10;
    CHECK(glc_predict_sparse(ctx, result->model, &x, &later, labels, NULL) == GLC_ERR_DATA);
    CHECK(strstr(glc_error_message(ctx), "row 12, column 2"));
    later.missing = GLC_MISSING_DROP;
    CHECK_OK(ctx, glc_predict_sparse(ctx, result->model, &x, &later, labels, NULL));
    CHECK(labels[0] == 0 && labels[1] == -1);

    x.d = 4;
    CHECK(glc_predict_sparse(ctx, result->model, &x, &later, labels, NULL) == GLC_ERR_ARGUMENT);
    glc_result_destroy(euclidean);
    glc_result_destroy(result);
}

static void test_kcenters_equals_dense(glc_context *scalar, glc_context *ctx, const shape *s) {
    const corpus c = make_corpus(s);
    const glc_data_options options = cosine();
    glc_data *data[2] = {NULL};
    glc_result *results[2] = {NULL};
    CHECK_OK(scalar, glc_data_from_matrix(scalar, &c.dense, c.weights, &options, &data[0]));
    CHECK_OK(ctx, glc_data_from_sparse(ctx, &c.sparse, c.weights, &options, &data[1]));
    CHECK_OK(scalar, glc_kcenters(data[0], NULL, &results[0]));
    CHECK_OK(ctx, glc_kcenters(data[1], NULL, &results[1]));
    CHECK(results[0]->k == 8 && same_bits(results[0], results[1]));
    for (size_t i = 0; i < 2; i++) {
        glc_result_destroy(results[i]);
        glc_data_destroy(data[i]);
    }
    free_corpus(&c);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *scalar = open_runner("scalar", 1);
    glc_context *ctx = open_runner(argv[1], 3);
    const bool raster = strncmp(argv[1], "raster", 6) == 0;
    seed_numbers(7);
    /* Raster takes hundreds of passes for the last shape. */
    for (size_t i = 0; i < COUNT(shapes) - raster; i++) test_equals_dense(scalar, ctx, &shapes[i]);
    test_kcenters_equals_dense(scalar, ctx, &shapes[0]);
    test_padding_never_wins(ctx);
    test_notes(ctx);
    if (!strstr(argv[1], "-small")) test_widest(ctx, raster);
    test_bad_matrices(scalar);
    test_bad_options(scalar);
    test_bad_predictions(scalar);
    glc_context_destroy(ctx);
    glc_context_destroy(scalar);
    return 0;
}
