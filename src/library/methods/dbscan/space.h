/* Where DBSCAN looks for neighbors: the rows to measure, their tree, and their weights. */
#ifndef GLC_METHODS_DBSCAN_SPACE_H
#define GLC_METHODS_DBSCAN_SPACE_H

#include "library/data/data.h"
#include "library/methods/spatial/kd_tree.h"

#include <glcluster/dbscan.h>

typedef struct glc_space {
    const glc_data *data;
    glc_dbscan_options options;
    glc_rows rows;       /* the data's or, under haversine, points in space, in kilometers */
    float *globe;        /* behind those */
    glc_doubles doubles; /* of `rows` */
    double limit;        /* the greatest dist2 of neighbors, in double */
    glc_kd_tree tree;
    /* Weights as integers, so that they add up in any order. NULL if each is 1. */
    uint64_t *masses;
    uint64_t core_mass; /* min_points */
} glc_space;

/* Checks the data and the options. Free the space after a failure too. */
glc_status glc_space_create(const glc_data *data, const glc_dbscan_options *options,
                            glc_space *space);
void glc_space_free(glc_space *space);

static inline uint64_t glc_mass(const glc_space *space, size_t place) {
    return space->masses ? space->masses[place] : 1;
}

/* Sets the limit from eps. */
glc_status glc_space_set_limit(glc_space *space);

/* The dist2 of two places, in double. */
static inline double glc_space_dist2(const glc_space *space, size_t a, size_t b) {
    return glc_doubles_dist2(&space->doubles, &space->rows, space->tree.sources[a],
                             space->tree.sources[b]);
}

/* A float that the rule does not pass for any two rows within this dist2 in double. */
float glc_space_widen(const glc_space *space, double dist2);

/* The least eps that takes in this dist2. */
double glc_space_length(const glc_space *space, double dist2);

#endif
