/* Clusters as Ward and centroid linkage know them: a mean and a size. Each goes by its lowest row.
 * Means and heights are doubles; the search sees the means rounded to working floats. */
#ifndef GLC_METHODS_HAC_MEANS_H
#define GLC_METHODS_HAC_MEANS_H

#include "library/methods/hac/hac.h"

typedef struct glc_means {
    glc_context *ctx;
    bool ward;
    glc_merges *merges;
    double *exact;
    double scale; /* from `exact` to `x`: a power of two, which keeps Ward's keys finite */
    float *x, *lightness;
    glc_rows rows; /* over `x` */
    uint32_t *sizes;
    uint32_t *groups;        /* a cluster's own number, or GLC_NOBODY once it is part of another */
    glc_partner *partners;   /* as last found */
    size_t *changed, *asked; /* when, counted in merges */
    glc_search *search;
} glc_means;

/* Starts from the rows, and merges those that are equal. Free it after a failure too. */
glc_status glc_means_init(glc_means *means, glc_points *points, bool ward, glc_merges *merges);
void glc_means_free(glc_means *means);

/* Returns the cluster that results, which has no partner. */
uint32_t glc_means_merge(glc_means *means, uint32_t a, uint32_t b);

glc_status glc_means_ask(glc_means *means, const uint32_t *askers, size_t count);

static inline bool glc_means_alive(const glc_means *means, size_t cluster) {
    return means->groups[cluster] != GLC_NOBODY;
}

/* Whether a cluster has a partner, and that is as it was when found. */
static inline bool glc_means_has_partner(const glc_means *means, uint32_t cluster) {
    const uint32_t partner = means->partners[cluster].member;
    return partner != GLC_NOBODY && means->changed[partner] <= means->asked[cluster];
}

#endif
