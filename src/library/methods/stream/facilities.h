/* Facility location over weighted points: open some of a few sites, and assign every point to an
 * open one, so that
 *
 *     cost = price x open sites + the sum of weight x dist2 to the assigned site
 *
 * is low. The local search is that of Charikar and Guha 1999. */
#ifndef GLC_METHODS_STREAM_FACILITIES_H
#define GLC_METHODS_STREAM_FACILITIES_H

#include "library/core/math/random.h"
#include "library/methods/stream/method.h"

typedef struct glc_site {
    size_t point;
    bool open;
} glc_site;

typedef struct glc_facilities {
    const glc_summaries *points;
    size_t most_sites, site_count, open_count;
    glc_site *sites;
    uint32_t *assigned; /* for each point, its site, */
    float *dist2;       /* and how far that is */

    glc_rows rows;
    glc_points *on_engine;
    size_t kept_sites; /* so many keep their dist2 to every point; the rest ask the engine again */
    float *columns;    /* theirs, and then one of scratch */
    double *savings;   /* for each site */
    uint32_t *order;   /* of the sites in a pass */
} glc_facilities;

/* With no site yet. The engine is entered until glc_facilities_free(), which follows a failure too.
 */
glc_status glc_facilities_init(const glc_stream_setting *setting, const glc_summaries *points,
                               size_t most_sites, glc_facilities *f);
void glc_facilities_free(glc_facilities *f);

/* Makes a point a site, a closed one. `*dist2` is to every point, and lasts until the next call. */
glc_status glc_facilities_add_site(glc_facilities *f, size_t point, const float **dist2);

/* Makes a point an open site, which takes the points that it is nearest to. */
glc_status glc_facilities_open(glc_facilities *f, size_t point);

/* The cost without the price of the sites. */
double glc_facilities_service_cost(const glc_facilities *f);

/* The paper's FL: tries every site in random order, until such a pass saves less than `epsilon` of
 * the cost. */
glc_status glc_facilities_improve(glc_facilities *f, double price, double epsilon,
                                  glc_random *random);

/* Fills `order` with 0..count-1, in random order. */
void glc_random_order(glc_random *random, uint32_t *order, size_t count);

#endif
