/* Fuzzy c-means and mixtures over ranks, against one machine, whose own tests have the float64
 * references. */
#include "library/ranks/threads.h"
#include "library/support.h"

#include <math.h>

enum { N = 900, D = 4, K = 3 };
typedef enum method { ROUND, MAHALANOBIS, GK, FULL, DIAGONAL, MERGED, METHODS } method;

static double values[N][D];
static double weights[N];

typedef struct trial {
    method method;
    size_t n;
    bool mixed;
    uint32_t odd_rank; /* unless 0, it has another max_iter */
    glc_result *results[MAX_RANKS];
    glc_status statuses[MAX_RANKS];
} trial;

static glc_status fit_method(glc_data *data, method m, uint32_t max_iter, glc_result **out) {
    if (m <= GK) {
        glc_fcm_options o;
        glc_fcm_options_init(&o, sizeof o);
        o.k = K;
        o.max_iter = max_iter;
        o.restarts = 2;
        o.distance = (glc_fcm_distance)m;
        return glc_fcm(data, &o, out);
    }
    glc_gmm_options o;
    glc_gmm_options_init(&o, sizeof o);
    o.k = K;
    o.max_iter = max_iter;
    o.tol = 0;
    o.covariance = m == DIAGONAL ? GLC_COVARIANCE_DIAGONAL : GLC_COVARIANCE_FULL;
    glc_status status = glc_gmm(data, &o, out);
    if (m != MERGED || status != GLC_OK) return status;
    glc_result *larger = *out;
    o.k--;
    o.merge_from = larger->model;
    status = glc_gmm(data, &o, out);
    glc_result_destroy(larger);
    return status;
}

static void fit_rank(const glc_group *group, void *user) {
    trial *t = user;
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = t->mixed && group->rank == 0 ? GLC_ENGINE_COMPUTE : GLC_ENGINE_CPU;
    options.threads = 1;
    options.group = group;
    glc_context *ctx = open_with(&options);
    const size_t first = first_row_of(t->n, group->rank, group->count);
    const size_t n = first_row_of(t->n, group->rank + 1, group->count) - first;
    glc_data *data = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, &(glc_matrix){values[first], n, D, 0, GLC_FLOAT64},
                                       weights + first, NULL, &data));
    const bool odd = t->odd_rank && group->rank == t->odd_rank;
    t->statuses[group->rank] = fit_method(data, t->method, odd ? 4 : 3, &t->results[group->rank]);
    if (t->odd_rank) CHECK_CONTAINS(glc_error_message(ctx), "options differ");
    glc_data_destroy(data);
    glc_context_destroy(ctx);
}

static void check_near(double found, double expected) {
    CHECK(fabs(found - expected) <= 1e-5 * (1 + fabs(expected)));
}

static double criterion(method m, const glc_result *result) {
    return m <= GK ? ((const glc_fcm_details *)result->details)->mdl
                   : ((const glc_gmm_details *)result->details)->bic;
}

static void compare(trial t, uint32_t ranks) {
    trial alone = {.method = t.method, .n = t.n};
    run_ranks(1, fit_rank, &alone);
    run_ranks(ranks, fit_rank, &t);
    const glc_result *expected = alone.results[0];
    const glc_result *first = t.results[0];
    CHECK(expected && first && first->k == expected->k && first->n == t.n);
    CHECK(memcmp(first->labels, expected->labels, t.n * sizeof *first->labels) == 0);
    check_near(first->inertia, expected->inertia);
    check_near(criterion(t.method, first), criterion(t.method, expected));
    for (size_t i = 0; i < first->k * D; i++) check_near(first->centers[i], expected->centers[i]);
    for (uint32_t r = 1; r < ranks; r++) {
        CHECK(t.results[r] && criterion(t.method, t.results[r]) == criterion(t.method, first));
        for (size_t i = 0; i < first->k * D; i++)
            CHECK(t.results[r]->centers[i] == first->centers[i]);
    }
    for (uint32_t r = 0; r < ranks; r++) glc_result_destroy(t.results[r]);
    glc_result_destroy(alone.results[0]);
}

static void check_refusal(method m) {
    trial t = {.method = m, .n = N, .odd_rank = 1};
    run_ranks(3, fit_rank, &t);
    for (uint32_t r = 0; r < 3; r++) CHECK(t.statuses[r] == GLC_ERR_ARGUMENT && !t.results[r]);
}

int main(void) {
    seed_numbers(1);
    /* Of three ranks, each has its own cluster and weights, and finds the last column constant. */
    for (size_t i = 0; i < N; i++) {
        const size_t third = i / (N / 3);
        weights[i] = i < K + 1 ? 0.25 : ldexp((double)any_below(4), 2 * (int)third - 6);
        for (size_t j = 0; j < D - 1; j++) values[i][j] = any_unit() + (j == third ? 1.5 : 0);
        values[i][D - 1] = 0.25 * (double)third;
    }
    for (method m = 0; m <= GK; m++) compare((trial){.method = m, .n = N}, 3);
    for (size_t i = 0; i < N; i++) values[i][D - 1] = any_unit();
    for (method m = 0; m < METHODS; m++) {
        compare((trial){.method = m, .n = N}, 2);
        compare((trial){.method = m, .n = N}, 5);
    }
    compare((trial){.method = ROUND, .n = 4}, 5);
    compare((trial){.method = DIAGONAL, .n = 4}, 5);
    check_refusal(ROUND);
    check_refusal(FULL);
    glc_context_destroy(open_engine(GLC_ENGINE_COMPUTE, 1));
    compare((trial){.method = GK, .n = N, .mixed = true}, 3);
    compare((trial){.method = FULL, .n = N, .mixed = true}, 3);
    return 0;
}
