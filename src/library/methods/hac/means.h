/* Clusters as Ward and centroid linkage know them: a mean and a size. Each goes by its lowest row.
 * Means and heights are doubles. The engine searches the means rounded to working floats, which
 * are packed into *slots* in the clusters' order. */
#ifndef GLC_METHODS_HAC_MEANS_H
#define GLC_METHODS_HAC_MEANS_H

#include "library/methods/hac/hac.h"

enum { GLC_MOST_UPDATES = 64 };

typedef struct glc_means {
    glc_context *ctx;
    const glc_engine_ops *engine;
    bool ward;
    glc_merges *merges;
    size_t n;
    double *exact;
    double scale; /* from `exact` to `x`: a power of two, which keeps Ward's keys finite */

    /* By cluster. */
    uint32_t *sizes; /* 0 once it is part of another */
    uint32_t *slots;
    glc_neighbor *neighbors;    /* as last found */
    size_t *changed, *searched; /* when, counted in merges */

    /* By slot. */
    glc_rows rows; /* over `x` */
    float *x, *inverse_sizes;
    uint32_t *clusters; /* GLC_NO_ROW in an empty slot. They are the index's groups. */
    uint32_t *queries;
    glc_neighbor *found;

    glc_points *points;
    glc_index *index;
    uint32_t updates[GLC_MOST_UPDATES]; /* the first slots that have changed since a search */
    size_t update_count;
} glc_means;

/* Starts from the rows, and merges those that are equal. Free it after a failure too. */
glc_status glc_means_init(glc_means *means, glc_points *points, bool ward, glc_merges *merges);
void glc_means_free(glc_means *means);

/* Returns the cluster that results, which has no neighbor. */
uint32_t glc_means_merge(glc_means *means, uint32_t a, uint32_t b);

/* Finds the neighbors of these clusters. */
glc_status glc_means_search(glc_means *means, const uint32_t *clusters, size_t count);

static inline bool glc_means_alive(const glc_means *means, size_t cluster) {
    return means->sizes[cluster] > 0;
}

static inline const float *glc_means_row(const glc_means *means, size_t cluster) {
    return glc_row(&means->rows, means->slots[cluster]);
}

/* Whether a cluster has a neighbor, and that is as it was when found. */
static inline bool glc_means_has_neighbor(const glc_means *means, uint32_t cluster) {
    const uint32_t neighbor = means->neighbors[cluster].row;
    return neighbor != GLC_NO_ROW && means->changed[neighbor] <= means->searched[cluster];
}

#endif
