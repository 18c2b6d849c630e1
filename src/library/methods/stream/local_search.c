/* STREAM with LSEARCH as its reducer (Guha, Meyerson, Mishra, Motwani and O'Callaghan 2003): Cao
 * and Zhou's STREAM-LS.
 *
 * Facility location has no k, but a price z for each center. From a quick initial solution, local
 * search over a sample of feasible centers solves it for one z after another, and z is bisected
 * until the wanted number stay open. The centers then move to the means of their points.
 *
 * The paper samples feasible centers uniformly, given the size of the smallest cluster. A stream
 * does not tell that, and a few far rows can hold most of its SSQ, so every other one is drawn by
 * weight x dist2 to those before it. */
#include "library/methods/stream/facilities.h"
#include "library/methods/stream/fit.h"

#include <stdlib.h>
#include <string.h>

/* The paper's three epsilons. */
#define ROUGH_SEARCH 0.1
#define FINE_SEARCH 0.01
#define PRICE_TOLERANCE 0.01

enum { MOST_PRICES = 128 };

typedef struct search {
    glc_facilities facilities;
    glc_random random;
    size_t wanted, most_sites;
    float *best; /* the centers of the cheapest solution so far that has no more than wanted */
    size_t best_count;
    double best_cost;
} search;

static void keep_if_best(search *s) {
    const glc_facilities *f = &s->facilities;
    const size_t d = f->points->d;
    const double cost = glc_facilities_service_cost(f);
    if (f->open_count > s->wanted || (s->best_count > 0 && cost >= s->best_cost)) return;
    s->best_cost = cost;
    s->best_count = 0;
    for (const glc_site *site = f->sites; site < f->sites + f->site_count; site++)
        if (site->open)
            memcpy(s->best + s->best_count++ * d, glc_summary_mean(f->points, site->point),
                   d * sizeof *s->best);
}

/* Meyerson's: in random order, a point opens with probability weight x dist2 / z. At the price of
 * serving all from the first, no second center pays, so the bisection starts from half of that. */
static glc_status find_initial_solution(glc_context *ctx, search *s, double *highest_price) {
    glc_facilities *f = &s->facilities;
    uint32_t *order = glc_alloc(ctx, f->points->count, sizeof *order);
    if (!order) return GLC_ERR_MEMORY;
    glc_random_order(&s->random, order, f->points->count);
    glc_status status = glc_facilities_open(f, order[0]);
    *highest_price = glc_facilities_service_cost(f);
    for (size_t i = 1; i < f->points->count && f->open_count < s->wanted && status == GLC_OK; i++)
        if (glc_random_unit(&s->random) * *highest_price / 2 <
            f->points->masses[order[i]].weight * f->dist2[order[i]])
            status = glc_facilities_open(f, order[i]);
    free(order);
    return status;
}

static double chance(const glc_summaries *points, const float *least, size_t i, bool by_distance) {
    return points->masses[i].weight * (by_distance ? least[i] : (float)(least[i] > 0));
}

/* False when every point lies on a site. */
static bool draw_point(search *s, const float *least, bool by_distance, size_t *point) {
    const glc_summaries *points = s->facilities.points;
    double total = 0;
    for (size_t i = 0; i < points->count; i++) total += chance(points, least, i, by_distance);
    double target = glc_random_unit(&s->random) * total;
    *point = 0;
    while (*point + 1 < points->count &&
           (target -= chance(points, least, *point, by_distance)) >= 0)
        ++*point;
    return total > 0;
}

static glc_status sample_feasible_centers(glc_context *ctx, search *s) {
    glc_facilities *f = &s->facilities;
    const size_t n = f->points->count;
    float *least = glc_alloc(ctx, n, sizeof *least); /* dist2 to any site, open or not */
    if (!least) return GLC_ERR_MEMORY;
    memcpy(least, f->dist2, n * sizeof *least);
    glc_status status = GLC_OK;
    size_t point = 0;
    while (status == GLC_OK && f->site_count < s->most_sites &&
           draw_point(s, least, f->site_count % 2, &point)) {
        const float *dist2 = NULL;
        status = glc_facilities_add_site(f, point, &dist2);
        for (size_t i = 0; i < n; i++) least[i] = dist2[i] < least[i] ? dist2[i] : least[i];
    }
    free(least);
    return status;
}

static glc_status bisect_price(search *s, double high) {
    glc_facilities *f = &s->facilities;
    const size_t wanted = glc_min(s->wanted, f->site_count);
    double low = 0;
    keep_if_best(s);
    for (int step = 0; step < MOST_PRICES && low < (1 - PRICE_TOLERANCE) * high; step++) {
        /* With so few distinct points, all can be had. */
        const double price = wanted == f->site_count ? 0 : (low + high) / 2;
        GLC_TRY(glc_facilities_improve(f, price, ROUGH_SEARCH, &s->random));
        if (10 * f->open_count >= 9 * wanted && 10 * f->open_count <= 11 * wanted)
            GLC_TRY(glc_facilities_improve(f, price, FINE_SEARCH, &s->random));
        keep_if_best(s);
        if (f->open_count == wanted) break;
        *(f->open_count > wanted ? &low : &high) = price;
    }
    return GLC_OK;
}

static glc_status run(const glc_stream_setting *setting, search *s, const glc_summaries *in,
                      int32_t *labels) {
    double highest_price = 0;
    GLC_TRY(glc_facilities_init(setting, in, s->most_sites, &s->facilities));
    GLC_TRY(find_initial_solution(setting->ctx, s, &highest_price));
    GLC_TRY(sample_feasible_centers(setting->ctx, s));
    GLC_TRY(bisect_price(s, highest_price));
    return setting->engine->nearest(s->facilities.on_engine, s->best, s->best_count, labels);
}

glc_status glc_local_search(const glc_stream_setting *setting, const glc_summaries *in,
                            size_t wanted, glc_random random, glc_summaries *out) {
    glc_context *ctx = setting->ctx;
    search s = {.random = random,
                .wanted = wanted,
                .most_sites = wanted * (size_t)(3 + glc_portable_log((double)wanted)),
                .best = glc_alloc(ctx, wanted * in->d, sizeof *s.best)};
    int32_t *labels = glc_alloc(ctx, in->count, sizeof *labels);
    glc_status status = s.best && labels ? run(setting, &s, in, labels) : GLC_ERR_MEMORY;
    glc_facilities_free(&s.facilities);
    if (status == GLC_OK) status = glc_summaries_add_groups(ctx, out, in, labels, s.best_count);
    free(s.best);
    free(labels);
    return status;
}
