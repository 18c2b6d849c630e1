/* Cosine k-means and its scores. Usage: test_cosine RUNNER [SEEDS].
 *
 * Seeded cases run on the scalar kernels, where they are judged in double precision, and on the
 * runner, which must agree exactly. */
#include "library/support.h"

#include <math.h>

static glc_data_options by_cosine(void) {
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.metric = GLC_METRIC_COSINE;
    return options;
}

/* Both centers are farther than the zeros that pad a texel or a strip would be. */
static void test_padding_never_wins(glc_context *ctx) {
    const double axes[] = {1, 0, 0, 1};
    const glc_data_options cosine = by_cosine();
    const glc_kmeans_options options = until_stable(2);
    glc_result *r = fit(ctx, &(glc_matrix){axes, 2, 2, 0, GLC_FLOAT64}, NULL, &cosine, &options);
    const double x[] = {-1, -1, 0, 0, -1, 0, 1e-200, 2e-200, 2e200, 1e200};
    int32_t labels[5];
    CHECK_OK(ctx, glc_predict(ctx, r->model, &(glc_matrix){x, 5, 2, 0, GLC_FLOAT64}, NULL, labels,
                              NULL));
    CHECK(memcmp(labels, (int32_t[]){0, -1, 1, 1, 0}, sizeof labels) == 0);
    glc_result_destroy(r);
}

/* A distance of 2 must still pass the depth test, and a mean of zero leaves its center alone. */
static void test_opposite_rows(glc_context *ctx) {
    const double x[] = {3, 0, -5, 0};
    const glc_matrix matrix = {x, 2, 2, 0, GLC_FLOAT64};
    const glc_data_options cosine = by_cosine();
    glc_kmeans_options options = until_stable(1);
    glc_result *r = fit(ctx, &matrix, NULL, &cosine, &options);
    CHECK(r->inertia == 2 && r->centers[0] == 1 && r->centers[1] == 0);
    glc_result_destroy(r);
    options.k = 2;
    options.init = GLC_INIT_KMEANSPP;
    r = fit(ctx, &matrix, NULL, &cosine, &options);
    CHECK(r->k == 2 && r->inertia == 0);
    glc_result_destroy(r);
}

/* Rounding leaves (1, 1) apart from itself, and its many copies outweigh the row beside them. */
static void test_few_directions(glc_context *ctx) {
    double x[1500][2];
    for (size_t i = 0; i < COUNT(x); i++) x[i][0] = x[i][1] = (double)i + 1;
    x[1200][1] *= 1.002;
    const glc_data_options cosine = by_cosine();
    glc_kmeans_options options = until_stable(3);
    options.init = GLC_INIT_KMEANSPP;
    glc_result *r =
        fit(ctx, &(glc_matrix){x, COUNT(x), 2, 0, GLC_FLOAT64}, NULL, &cosine, &options);
    CHECK(r->k == 2 && r->sizes[r->labels[1200]] == 1);
    CHECK(strstr(logged, "only 2 distinct directions"));
    glc_result_destroy(r);
}

static void test_refusals(glc_context *ctx) {
    const double zeros[] = {0, -0.0};
    glc_data_options options = by_cosine();
    glc_data *data = NULL;
    CHECK(glc_data_from_matrix(ctx, COLUMN(zeros), NULL, &options, &data) == GLC_ERR_DATA);
    CHECK(strstr(glc_error_message(ctx), "every row is all zeros"));
    glc_stream *stream = NULL;
    CHECK(glc_stream_create(ctx, 1, &options, NULL, &stream) == GLC_ERR_UNSUPPORTED);
    options.shift = (const double[]){1};
    CHECK(glc_data_create(ctx, 1, &options, &data) == GLC_ERR_ARGUMENT);
}

typedef struct shape {
    size_t n, d;
    uint32_t k;
    glc_init init;
    bool lattice; /* ties, copies and rows of zeros; otherwise blobs, each row of its own size */
    bool weighted;
} shape;

static const shape shapes[] = {
    {9000, 2, 5, GLC_INIT_KMEANSPP, false, false},
    {600, 7, 260, GLC_INIT_FIRST, true, false},
    {500, 7, 6, GLC_INIT_RANDOM, true, false},
    {200, 70, 4, GLC_INIT_KMEANSPP, false, true},
};

static double *make_rows(const shape *s) {
    double *x = zeroed(s->n * s->d, sizeof *x);
    for (size_t i = 0; i < s->n; i++) {
        const double size = i % 97 == 5 && i < 500 ? 0 : ldexp(1, (int)any_below(200) - 100);
        for (size_t j = 0; j < s->d; j++) {
            const double blob = (double)((i % 5 * (j + 1)) % 7) - 4 + 2 * any_unit();
            x[i * s->d + j] = size * (s->lattice ? (double)any_below(3) - 1 : blob);
        }
    }
    return x;
}

static double dot(const double *a, const double *b, size_t d) {
    double sum = 0;
    for (size_t j = 0; j < d; j++) sum += a[j] * b[j];
    return sum;
}

static void judge(const double *x, const double *weights, const glc_result *r) {
    const size_t d = r->d;
    double *sums = zeroed(r->k * d, sizeof *sums);
    double inertia = 0;
    for (size_t i = 0; i < r->n; i++, x += d) {
        const double length = sqrt(dot(x, x, d));
        CHECK((r->labels[i] < 0) == (length == 0));
        if (length == 0) continue;
        const size_t own = (size_t)r->labels[i];
        const double cosine = dot(x, r->centers + own * d, d) / length;
        for (size_t c = 0; c < r->k; c++)
            CHECK(dot(x, r->centers + c * d, d) / length < cosine + 1e-6);
        const double weight = weights ? weights[i] : 1;
        inertia += weight * (1 - cosine);
        for (size_t j = 0; j < d; j++) sums[own * d + j] += weight * x[j] / length;
    }
    CHECK(r->converged && fabs(r->inertia - inertia) < 2e-7 * (double)r->n);
    for (size_t c = 0; c < r->k; c++) {
        const double length = sqrt(dot(sums + c * d, sums + c * d, d));
        for (size_t j = 0; j < d; j++)
            CHECK(fabs(sums[c * d + j] / length - r->centers[c * d + j]) < 3e-7);
    }
    free(sums);
}

static glc_result *fit_and_score(glc_context *ctx, const glc_matrix *x, const double *weights,
                                 const glc_kmeans_options *options, glc_scores *scores) {
    const glc_data_options cosine = by_cosine();
    glc_data *data = NULL;
    glc_result *r = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, x, weights, &cosine, &data));
    CHECK_OK(ctx, glc_kmeans(data, options, &r));
    glc_score_options sampling;
    glc_score_options_init(&sampling, sizeof sampling);
    sampling.sample = options->k > 100 ? 0 : 100;
    *scores = (glc_scores){.size = sizeof *scores};
    CHECK_OK(ctx, glc_score(data, r->labels, r->n, &sampling, scores));
    glc_data_destroy(data);
    return r;
}

static bool same(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static void run_case(glc_context *scalar, glc_context *runner, const shape *s) {
    printf("n %zu, d %zu, k %u\n", s->n, s->d, s->k);
    double *x = make_rows(s);
    double *weights = s->weighted ? zeroed(s->n, sizeof *weights) : NULL;
    for (size_t i = 0; weights && i < s->n; i++) weights[i] = (double)any_below(5) / 4;
    const glc_matrix matrix = {x, s->n, s->d, 0, GLC_FLOAT64};
    glc_kmeans_options options = until_stable(s->k);
    options.init = s->init;
    options.seed = any_bits();
    options.restarts = s->weighted ? 2 : 1;
    options.choose = GLC_CHOOSE_DUNN;

    glc_scores a;
    glc_scores b;
    glc_result *expected = fit_and_score(scalar, &matrix, weights, &options, &a);
    judge(x, weights, expected);
    glc_result *found = fit_and_score(runner, &matrix, weights, &options, &b);
    CHECK(same_bits(found, expected));
    CHECK(a.inertia == b.inertia && a.davies_bouldin == b.davies_bouldin);
    CHECK(same(a.silhouette, b.silhouette) && same(a.dunn, b.dunn));
    glc_result_destroy(expected);
    glc_result_destroy(found);
    free(x);
    free(weights);
}

/* The raster engine keeps closed points' programs for the next of their shape. */
static void test_metrics_in_turn(glc_context *ctx) {
    const double x[] = {1, 0, 10, 10, 2, 2};
    const glc_matrix matrix = {x, 3, 2, 0, GLC_FLOAT64};
    const glc_data_options cosine = by_cosine();
    const glc_kmeans_options options = until_stable(2);
    for (int32_t turn = 1; turn >= 0; turn--) {
        glc_result *r = fit(ctx, &matrix, NULL, turn ? &cosine : NULL, &options);
        CHECK(r->labels[1] == 1 && r->labels[2] == turn);
        glc_result_destroy(r);
    }
}

int main(int argc, char **argv) {
    CHECK(argc >= 2);
    glc_context *scalar = open_runner("scalar", 1);
    glc_context *runner = open_runner(argv[1], 3);
    test_padding_never_wins(runner);
    test_opposite_rows(runner);
    test_few_directions(runner);
    test_metrics_in_turn(runner);
    test_refusals(runner);
    const uint64_t seeds = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        seed_numbers(seed);
        for (size_t i = 0; i < COUNT(shapes); i++) run_case(scalar, runner, &shapes[i]);
    }
    glc_context_destroy(runner);
    glc_context_destroy(scalar);
    return 0;
}
