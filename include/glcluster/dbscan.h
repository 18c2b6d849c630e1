/** DBSCAN: clusters of any shape, made of the rows that have many neighbors, and noise. */
#ifndef GLCLUSTER_DBSCAN_H
#define GLCLUSTER_DBSCAN_H

#include <glcluster/data.h>
#include <glcluster/result.h>

typedef struct glc_dbscan_options {
    size_t size; /* set by init */
    double eps;  /* rows at most this far apart, after scaling, are neighbors; default 0.5 */
    uint32_t min_points; /* the least weight of a core row's neighbors, itself too; default 5 */
    uint32_t haversine;  /* 1: the rows of an unscaled Euclidean data set are latitude and longitude
                            in degrees, and distances are kilometers on the Earth; 2: they are
                            longitude and latitude; default 0 */
} glc_dbscan_options;

/** A result's `details`. A dropped row is of none of the three kinds. */
typedef struct glc_dbscan_details {
    uint64_t core, border, noise; /* row counts */
    const uint8_t *is_core;       /* n */
} glc_dbscan_details;

GLC_API void glc_dbscan_options_init(glc_dbscan_options *options, size_t size);

/** Clusters dense rows, under any metric but RMSD, in at most O(n^2 d) time and O(n d) memory.
 *  Clusters are numbered by their first core rows, and a border row joins the lowest in its reach.
 *  Noise is labelled -1, so k may be 0. The centers are the clusters' means or, under haversine,
 *  the rows nearest to those. There is no model.
 *  `*out` is yours, for glc_result_destroy(); NULL on failure. */
GLC_API glc_status glc_dbscan(glc_data *data, const glc_dbscan_options *options, glc_result **out);

/** For choosing eps: the least at which a row is core, in ascending order, for `*count` rows spread
 *  over the data. `*count` is lowered if there are fewer. Runs on the processor, in at most
 *  O(count n d) time. Fails if all the rows together weigh less than min_points. */
GLC_API glc_status glc_dbscan_k_distances(glc_data *data, const glc_dbscan_options *options,
                                          double *distances, size_t *count);

#endif
