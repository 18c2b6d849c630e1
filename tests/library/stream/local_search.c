/* Facility location, and STREAM-LS upon it. */
#include "library/methods/stream/facilities.h"
#include "library/stream/support.h"

#include <math.h>

enum { POINTS = 300, SITES = 12 };

static glc_context *ctx;

/* With each point at its nearest site of the set; site s is point s. */
static double cost_of_set(const glc_summaries *points, unsigned set, double price) {
    double cost = price * __builtin_popcount(set);
    for (size_t i = 0; i < POINTS; i++) {
        double least = INFINITY;
        for (size_t s = 0; s < SITES; s++)
            if (set >> s & 1)
                least = fmin(least, pow((double)points->means[i] - points->means[s], 2));
        cost += points->masses[i].weight * least;
    }
    return cost;
}

/* Returns the set of open sites. */
static unsigned solve(const glc_summaries *points, double price, size_t kept_sites) {
    const glc_stream_setting setting = {.ctx = ctx, .engine = &glc_cpu_engine};
    glc_facilities f;
    CHECK_OK(ctx, glc_facilities_init(&setting, points, SITES, &f));
    f.kept_sites = kept_sites;
    for (size_t s = 0; s < SITES; s++)
        CHECK_OK(ctx, s % 2 ? glc_facilities_add_site(&f, s, &(const float *){NULL})
                            : glc_facilities_open(&f, s));
    CHECK_OK(ctx, glc_facilities_improve(&f, price, 0, &(glc_random){1}));
    unsigned set = 0;
    for (size_t s = 0; s < SITES; s++) set |= (unsigned)f.sites[s].open << s;
    CHECK(f.open_count == (size_t)__builtin_popcount(set));
    CHECK(glc_facilities_service_cost(&f) == cost_of_set(points, set, 0));
    glc_facilities_free(&f);
    return set;
}

/* Whole numbers keep every cost exact. */
static void ends_in_a_local_optimum(double price) {
    glc_summaries points = {.d = 1};
    for (size_t i = 0; i < POINTS; i++)
        CHECK_OK(ctx, glc_summaries_add(ctx, &points, &(double){(double)any_below(1000)},
                                        (glc_mass){1, (double)(1 + any_below(9)), 0}));
    const unsigned set = solve(&points, price, SITES);
    CHECK(solve(&points, price, 3) == set);
    const double cost = cost_of_set(&points, set, price);
    for (size_t s = 0; s < SITES; s++) CHECK(cost <= cost_of_set(&points, set | 1U << s, price));
    double optimum = INFINITY;
    for (unsigned other = 1; other < 1U << SITES; other++)
        optimum = fmin(optimum, cost_of_set(&points, other, price));
    CHECK(cost <= 1.5 * optimum);
    glc_summaries_free(&points);
}

static glc_result *summaries_of(const glc_matrix *x, const double *weights, uint32_t k,
                                uint64_t seed) {
    glc_stream_options options = stream_options(GLC_STREAM_METHOD_LOCAL_SEARCH, k, 0);
    options.seed = seed;
    glc_stream *stream = stream_of(ctx, x->d, &options, NULL);
    CHECK_OK(ctx, glc_stream_feed(stream, x, weights));
    glc_result *result = ask(ctx, stream, 0, true);
    glc_stream_destroy(stream);
    return result;
}

/* Eight groups and two far rows, which a uniform sample of feasible centers would miss. */
static void price_finds_every_group(uint64_t seed) {
    double x[4002] = {[4000] = -1e4, [4001] = 1e4};
    for (size_t i = 0; i < 4000; i++) x[i] = (double)(i % 8) * 100 + any_unit();
    glc_result *found = summaries_of(COLUMN(x), NULL, 5, seed);
    CHECK(found->k == 10);
    for (size_t c = 0; c < 10; c++)
        CHECK(found->sizes[c] == (fabs(found->centers[c]) == 1e4 ? 1 : 500));
    glc_result_destroy(found);
}

/* Of two centers, the far row gets one unless it is light. */
static void weights_decide(uint64_t seed) {
    const double x[] = {0, 10, 100};
    glc_result *even = summaries_of(COLUMN(x), NULL, 1, seed);
    glc_result *light = summaries_of(COLUMN(x), (const double[]){1, 1, 1e-4}, 1, seed);
    CHECK(even->k == 2 && fmin(even->centers[0], even->centers[1]) == 5);
    CHECK(light->k == 2 && fmin(light->centers[0], light->centers[1]) == 0);
    glc_result_destroy(even);
    glc_result_destroy(light);
}

static void few_distinct_rows_stay_apart(size_t distinct) {
    double x[100];
    for (size_t i = 0; i < COUNT(x); i++) x[i] = pow(100, (double)(i % distinct));
    glc_result *found = summaries_of(COLUMN(x), NULL, 3, 0);
    CHECK(found->k == distinct && found->inertia == 0);
    glc_result_destroy(found);
}

int main(void) {
    ctx = open_engine(GLC_ENGINE_CPU, 1);
    for (int power = 4; power <= 9; power++) ends_in_a_local_optimum(pow(10, power));
    for (uint64_t seed = 0; seed < 10; seed++) {
        price_finds_every_group(seed);
        weights_decide(seed);
    }
    for (size_t distinct = 1; distinct <= 6; distinct++) few_distinct_rows_stay_apart(distinct);
    glc_context_destroy(ctx);
    return 0;
}
