#include "library/methods/stream/facilities.h"
#include "library/engines/distances.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_KEPT_DISTANCES = 1 << 24, PARTIAL_SUMS = 4 };

glc_status glc_facilities_init(const glc_stream_setting *setting, const glc_summaries *points,
                               size_t most_sites, glc_facilities *f) {
    glc_context *ctx = setting->ctx;
    const size_t n = points->count;
    const size_t kept = glc_min(most_sites, MOST_KEPT_DISTANCES / n);
    *f = (glc_facilities){.points = points,
                          .most_sites = most_sites,
                          .sites = glc_alloc(ctx, most_sites, sizeof *f->sites),
                          .assigned = glc_alloc(ctx, n, sizeof *f->assigned),
                          .dist2 = glc_alloc(ctx, n, sizeof *f->dist2),
                          .rows = glc_summaries_rows(ctx, points),
                          .kept_sites = kept,
                          .columns = glc_alloc(ctx, kept + 1, n * sizeof(float)),
                          .savings = glc_alloc(ctx, most_sites, PARTIAL_SUMS * sizeof *f->savings),
                          .order = glc_alloc(ctx, most_sites, sizeof *f->order)};
    if (!f->sites || !f->assigned || !f->dist2 || !f->columns || !f->savings || !f->order)
        return GLC_ERR_MEMORY;
    for (size_t i = 0; i < n; i++) f->dist2[i] = INFINITY;
    return glc_points_open(ctx, setting->engine, &f->rows, &f->on_engine);
}

void glc_facilities_free(glc_facilities *f) {
    glc_points_close(f->on_engine);
    free(f->sites);
    free(f->assigned);
    free(f->dist2);
    free(f->columns);
    free(f->savings);
    free(f->order);
}

static float *column_of(const glc_facilities *f, size_t site) {
    return f->columns + glc_min(site, f->kept_sites) * f->points->count;
}

/* The least dist2 to one center is the dist2 to it. */
static glc_status fill_column(const glc_facilities *f, size_t site) {
    return glc_least_distances(f->on_engine, glc_summary_mean(f->points, f->sites[site].point), 1,
                               column_of(f, site));
}

glc_status glc_facilities_add_site(glc_facilities *f, size_t point, const float **dist2) {
    const size_t site = f->site_count++;
    f->sites[site] = (glc_site){point, false};
    *dist2 = column_of(f, site);
    GLC_TRY(fill_column(f, site));
    return glc_report(f->on_engine->ctx, "sampling centers", site + 1, f->most_sites);
}

/* Opens a site. It takes the points that are nearer to it, and those whose own site has closed. */
static void take_points(glc_facilities *f, size_t site) {
    const float *dist2 = column_of(f, site);
    f->open_count += !f->sites[site].open;
    f->sites[site].open = true;
    for (size_t i = 0; i < f->points->count; i++) {
        if (dist2[i] >= f->dist2[i] && f->sites[f->assigned[i]].open) continue;
        f->assigned[i] = (uint32_t)site;
        f->dist2[i] = dist2[i];
    }
}

glc_status glc_facilities_open(glc_facilities *f, size_t point) {
    const float *dist2 = NULL;
    GLC_TRY(glc_facilities_add_site(f, point, &dist2));
    take_points(f, f->site_count - 1);
    return GLC_OK;
}

double glc_facilities_service_cost(const glc_facilities *f) {
    double cost = 0;
    for (size_t i = 0; i < f->points->count; i++) cost += f->points->masses[i].weight * f->dist2[i];
    return cost;
}

/* The paper's gain: what opening a site saves, if the points that are nearer to it move there, and
 * so do all the points of any site that is then not worth its price. Leaves in `savings` what
 * closing each site would save.
 *
 * Nearly all the time goes here. Neighboring points often share a site, so each site has four sums,
 * and an addition need not wait for the one before. */
static double gain(const glc_facilities *f, size_t site, double price) {
    const float *dist2 = column_of(f, site);
    double *losses = f->savings;
    for (size_t s = 0; s < f->site_count * PARTIAL_SUMS; s++) losses[s] = 0;
    double total = f->sites[site].open ? 0 : -price;
    for (size_t i = 0; i < f->points->count; i++) {
        const double change = f->points->masses[i].weight * ((double)dist2[i] - f->dist2[i]);
        if (change < 0)
            total -= change;
        else
            losses[(size_t)f->assigned[i] * PARTIAL_SUMS + i % PARTIAL_SUMS] += change;
    }
    for (size_t s = 0; s < f->site_count; s++) {
        const double *loss = losses + s * PARTIAL_SUMS;
        const double saving = price - ((loss[0] + loss[1]) + (loss[2] + loss[3]));
        f->savings[s] = f->sites[s].open && s != site && saving > 0 ? saving : 0;
        total += f->savings[s];
    }
    return total;
}

static glc_status try_site(glc_facilities *f, size_t site, double price) {
    if (site >= f->kept_sites) GLC_TRY(fill_column(f, site));
    if (!(gain(f, site, price) > 0)) return GLC_OK;
    for (size_t s = 0; s < f->site_count; s++) {
        if (f->savings[s] == 0) continue;
        f->sites[s].open = false;
        f->open_count--;
    }
    take_points(f, site);
    return GLC_OK;
}

void glc_random_order(glc_random *random, uint32_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t place = glc_random_below(random, i + 1);
        order[i] = order[place];
        order[place] = (uint32_t)i;
    }
}

static double cost(const glc_facilities *f, double price) {
    return price * (double)f->open_count + glc_facilities_service_cost(f);
}

glc_status glc_facilities_improve(glc_facilities *f, double price, double epsilon,
                                  glc_random *random) {
    double before = 0;
    double after = cost(f, price);
    do {
        glc_random_order(random, f->order, f->site_count);
        for (size_t s = 0; s < f->site_count; s++) {
            GLC_TRY(try_site(f, f->order[s], price));
            GLC_TRY(glc_report(f->on_engine->ctx, "local search", s + 1, f->site_count));
        }
        before = after;
        after = cost(f, price);
    } while (after < (1 - epsilon) * before);
    return GLC_OK;
}
