/* What k-means means: starts, stopping, empty clusters, weights and refusals. Engines agree with
 * each other elsewhere, so these run on the cpu. */
#include "library/core/math/random.h"
#include "library/support.h"

#include <math.h>

static glc_context *ctx;

#define CHECK_CENTERS(result, ...)                                                                 \
    check_centers(result, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})))

static void check_centers(glc_result *result, const double *expected, size_t k) {
    CHECK(result->k == k);
    for (size_t c = 0; c < k; c++) CHECK(result->centers[c] == expected[c]);
    glc_result_destroy(result);
}

static glc_result *fit_from(const glc_matrix *x, const double *weights, const glc_matrix *start,
                            glc_empty empty, uint32_t max_iter) {
    glc_kmeans_options options = until_stable((uint32_t)start->n);
    options.init = GLC_INIT_GIVEN;
    options.start = start;
    options.empty = empty;
    options.max_iter = max_iter;
    return fit(ctx, x, weights, NULL, &options);
}

static void too_few_distinct_rows(void) {
    const double x[] = {1, 1, 2, 2, -0.0, 0};
    const double weights[] = {1, 1, 0, 0, 1, 1};
    for (glc_init init = GLC_INIT_KMEANSPP; init <= GLC_INIT_FIRST; init++) {
        glc_kmeans_options options = until_stable(3);
        options.init = init;
        glc_result *result = fit(ctx, COLUMN(x), weights, NULL, &options);
        CHECK(result->k == 2 && result->inertia == 0 &&
              result->centers[0] + result->centers[1] == 1);
        CHECK_CONTAINS(logged, "warning: the data has only 2 distinct rows of positive weight");
        glc_result_destroy(result);
    }
}

static void empty_clusters(void) {
    const double x[] = {0, 1, 2, 6, -2, 100};
    const double start[] = {500, 2, 600, 80};
    /* 100 is the farthest, but its cluster's last; 6 and -2 tie, and the lower row goes first. */
    CHECK_CENTERS(fit_from(COLUMN(x), NULL, COLUMN(start), GLC_EMPTY_RELOCATE, 1), 6, 1, -2, 100);
    const double weights[] = {1, 1, 1, 0, 1, 1};
    CHECK_CENTERS(fit_from(COLUMN(x), weights, COLUMN(start), GLC_EMPTY_RELOCATE, 1), -2, 1.5, 0,
                  100);
    CHECK_CENTERS(fit_from(COLUMN(x), NULL, COLUMN(start), GLC_EMPTY_KEEP, 9), 500, 1.4F, 600, 100);
    CHECK_CONTAINS(logged, "warning: 2 of the 4 clusters ended without rows");

    const double same[] = {5, 5, 5};
    const double on_and_off[] = {5, 7};
    CHECK_CENTERS(fit_from(COLUMN(same), NULL, COLUMN(on_and_off), GLC_EMPTY_RELOCATE, 9), 5, 7);
}

/* From centers 0 and 1, these rows step to (0, 6), (1, 9), (2, 11), and then no label moves. */
static void stopping(void) {
    const double x[] = {0, 1, 2, 5, 12, 10};
    const double variance = 124.0 / 6;
    const struct {
        double tol;
        uint32_t max_iter, iterations;
        bool converged;
    } cases[] = {{0, 300, 4, true},
                 {0, 4, 4, true},
                 {0, 3, 3, false},
                 {25.01 / variance, 300, 1, true},
                 {24.99 / variance, 300, 2, true},
                 {5.01 / variance, 300, 3, true}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        glc_kmeans_options options = until_stable(2);
        options.tol = cases[i].tol;
        options.max_iter = cases[i].max_iter;
        glc_result *result = fit(ctx, COLUMN(x), NULL, NULL, &options);
        CHECK(result->iterations == cases[i].iterations && result->converged == cases[i].converged);
        for (size_t row = 0; row < COUNT(x); row++) /* the labels are the returned centers' */
            CHECK(result->labels[row] ==
                  (fabs(x[row] - result->centers[1]) < fabs(x[row] - result->centers[0])));
        glc_result_destroy(result);
    }
}

static void weights_are_repeats(void) {
    enum { N = 300 };
    double x[N];
    double weights[N];
    double repeated[3 * N];
    size_t count = 0;
    for (size_t i = 0; i < N; i++) {
        x[i] = any_unit();
        weights[i] = (double)any_below(4);
        for (int copy = 0; copy < (int)weights[i]; copy++) repeated[count++] = x[i];
    }
    glc_kmeans_options options = until_stable(7);
    options.init = GLC_INIT_KMEANSPP;
    glc_result *weighted = fit(ctx, COLUMN(x), weights, NULL, &options);
    glc_result *plain =
        fit(ctx, &(glc_matrix){repeated, count, 1, 0, GLC_FLOAT64}, NULL, NULL, &options);
    CHECK(weighted->inertia == plain->inertia);
    check_centers(weighted, plain->centers, plain->k);
    glc_result_destroy(plain);
}

/* Greedy k-means++ on small integers, where doubles are exact. */
static void plain_kmeanspp(const double *x, size_t n, uint64_t seed, double *centers, size_t k) {
    glc_random random = glc_random_stream(seed, GLC_RANDOM_START, 0);
    double *least = zeroed(n, sizeof *least);
    centers[0] = x[glc_random_below(&random, n)];
    for (size_t c = 1; c < k; c++) {
        double total = 0;
        for (size_t i = 0; i < n; i++) {
            least[i] = fmin(c == 1 ? INFINITY : least[i], pow(x[i] - centers[c - 1], 2));
            total += least[i];
        }
        double best = INFINITY;
        for (int candidate = 0; candidate < 2 + (int)log((double)k); candidate++) {
            double target = (double)glc_random_below(&random, (uint64_t)total);
            size_t row = 0;
            while (target >= least[row]) target -= least[row++];
            double potential = 0;
            for (size_t i = 0; i < n; i++) potential += fmin(least[i], pow(x[i] - x[row], 2));
            if (potential < best) centers[c] = x[row];
            best = fmin(best, potential);
        }
    }
    free(least);
}

static void kmeanspp_is_the_plain_one(void) {
    double x[2500];
    double start[21];
    for (size_t i = 0; i < COUNT(x); i++) x[i] = (double)any_below(4000);
    for (uint64_t seed = 0; seed < 5; seed++) {
        plain_kmeanspp(x, COUNT(x), seed, start, COUNT(start));
        glc_result *expected = fit_from(COLUMN(x), NULL, COLUMN(start), GLC_EMPTY_RELOCATE, 1);
        glc_kmeans_options options = until_stable(COUNT(start));
        options.init = GLC_INIT_KMEANSPP;
        options.seed = seed;
        options.max_iter = 1;
        glc_result *found = fit(ctx, COLUMN(x), NULL, NULL, &options);
        CHECK(same_bits(found, expected));
        glc_result_destroy(found);
        glc_result_destroy(expected);
    }
}

static void restarts_keep_the_earliest_best(void) {
    double x[200];
    const double groups[] = {0, 10, 200, 210, 400};
    for (size_t i = 0; i < COUNT(x); i++) x[i] = groups[i % 5] + any_unit();
    glc_kmeans_options options = until_stable(5);
    options.init = GLC_INIT_RANDOM;
    options.seed = 1;
    glc_result *best = fit(ctx, COLUMN(x), NULL, NULL, &options);
    const double first = best->inertia;
    for (options.restarts = 2; options.restarts <= 40; options.restarts++) {
        glc_result *result = fit(ctx, COLUMN(x), NULL, NULL, &options);
        CHECK(result->inertia < best->inertia || same_bits(result, best));
        glc_result_destroy(best);
        best = result;
    }
    CHECK(first > 1000 && best->inertia < 30); /* one start missed a group; some other did not */
    glc_result_destroy(best);
}

static void check_refused(glc_data *data, const glc_kmeans_options *options, glc_status status,
                          const char *message) {
    glc_result *result = NULL;
    CHECK(glc_kmeans(data, options, &result) == status && !result);
    CHECK_CONTAINS(glc_error_message(ctx), message);
}

static void refusals(void) {
    const double x[] = {1, 2, 3};
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, COLUMN(x), NULL, NULL, &data));
    check_refused(data, NULL, GLC_ERR_ARGUMENT, "k is 8, expected 1..3");
    check_refused(data, &(glc_kmeans_options){.k = 2}, GLC_ERR_ARGUMENT, "init function");
    glc_kmeans_options options = until_stable(2);
    options.tol = NAN;
    check_refused(data, &options, GLC_ERR_ARGUMENT, "tol is");
    options = until_stable(2);
    options.start = COLUMN(x);
    check_refused(data, &options, GLC_ERR_ARGUMENT, "init must be GLC_INIT_GIVEN");
    options.init = GLC_INIT_GIVEN;
    check_refused(data, &options, GLC_ERR_ARGUMENT,
                  "3 rows of 1 columns, expected k = 2 rows of 1");
    const double far[] = {1, 1e30};
    options.start = COLUMN(far);
    check_refused(data, &options, GLC_ERR_DATA, "the start, row 2, column 1: 1e+30 is too far");
    glc_data_destroy(data);
}

/* A program built against a shorter struct gets the defaults for what it does not know. */
static void shorter_options(void) {
    glc_kmeans_options options;
    memset(&options, 0xFF, sizeof options);
    glc_kmeans_options_init(&options, offsetof(glc_kmeans_options, restarts));
    CHECK(options.restarts == UINT32_MAX);
    options.k = 1;
    const double x[] = {1, 2, 6};
    CHECK_CENTERS(fit(ctx, COLUMN(x), NULL, NULL, &options), 3);
}

static bool stop_at_second_iteration(void *user, const char *stage, uint64_t done, uint64_t total) {
    ++*(int *)user;
    CHECK(strcmp(stage, "iteration") == 0 && total == 300);
    return done < 2;
}

static void cancelling(void) {
    int calls = 0;
    glc_context_options context_options = logging_options(GLC_ENGINE_CPU, 1);
    context_options.progress = stop_at_second_iteration;
    context_options.user = &calls;
    glc_context *impatient = open_with(&context_options);
    const double x[] = {0, 1, 2, 5, 12, 10};
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(impatient, glc_data_from_matrix(impatient, COLUMN(x), NULL, NULL, &data));
    const glc_kmeans_options options = until_stable(2);
    CHECK(glc_kmeans(data, &options, &result) == GLC_ERR_CANCELED && !result && calls == 2);
    glc_data_destroy(data);
    glc_context_destroy(impatient);
}

int main(void) {
    ctx = open_engine(GLC_ENGINE_CPU, 2);
    too_few_distinct_rows();
    empty_clusters();
    stopping();
    weights_are_repeats();
    kmeanspp_is_the_plain_one();
    restarts_keep_the_earliest_best();
    refusals();
    shorter_options();
    cancelling();
    glc_context_destroy(ctx);
    return 0;
}
