/** Fuzzy c-means: every row belongs to every cluster, by a membership from 0 to 1. */
#ifndef GLCLUSTER_FCM_H
#define GLCLUSTER_FCM_H

#include <glcluster/kmeans.h>

#define GLC_MAX_FCM_CLUSTERS 4096
#define GLC_MAX_FCM_COLUMNS 16384
#define GLC_MAX_FCM_SHAPED_COLUMNS 256 /* under the two distances that use a covariance */

/** Covariances are scaled to determinant 1, so every distance has the input's units. */
typedef enum glc_fcm_distance {
    GLC_FCM_DISTANCE_EUCLIDEAN = 0,   /* or the data set's metric, if that is cosine or Pearson */
    GLC_FCM_DISTANCE_MAHALANOBIS,     /* by the covariance of all rows */
    GLC_FCM_DISTANCE_GUSTAFSON_KESSEL /* by each cluster's own fuzzy covariance */
} glc_fcm_distance;

typedef struct glc_fcm_options {
    size_t size;               /* set by init */
    uint32_t k;                /* clusters, 1..min(n, GLC_MAX_FCM_CLUSTERS); default 8 */
    glc_init init;             /* default GLC_INIT_KMEANSPP */
    const glc_matrix *start;   /* k x d, in the input's units, for GLC_INIT_GIVEN alone */
    uint32_t restarts;         /* runs from random starts; the least objective wins; default 1 */
    uint32_t max_iter;         /* at least 1; default 300 */
    double tol;                /* as for k-means; default 1e-8 */
    uint64_t seed;             /* default 0 */
    double fuzzifier;          /* m: above 1, with k^m at most 2^100; default 2 */
    glc_fcm_distance distance; /* default GLC_FCM_DISTANCE_EUCLIDEAN */
    const glc_checkpoint *checkpoint; /* default NULL */
} glc_fcm_options;

/** A result's `details`. */
typedef struct glc_fcm_details {
    double objective;             /* the sum of weight x membership^m x squared distance */
    double partition_coefficient; /* the mean sum of squared memberships: 1 / k to 1, crisp */
    double mdl;                   /* description length in bits; among fits, less is better */
} glc_fcm_details;

GLC_API void glc_fcm_options_init(glc_fcm_options *options, size_t size);

/** Clusters dense `data` in O(n k d) time an iteration, or O(n k d^2) with a covariance, and holds
 *  no n x k table. A label is the cluster of greatest membership, the lowest on ties, and
 *  glc_predict_memberships() gives them all. Engines agree within rounding, not bit for bit.
 *  `*out` is yours, for glc_result_destroy(); NULL on failure. */
GLC_API glc_status glc_fcm(glc_data *data, const glc_fcm_options *options, glc_result **out);

#endif
