/** k-medoids: the k rows that leave the least sum of weight x distance, under any metric but RMSD.
 *  FasterPAM searches all rows; CLARA runs it on samples of them. */
#ifndef GLCLUSTER_KMEDOIDS_H
#define GLCLUSTER_KMEDOIDS_H

#include <glcluster/kmeans.h>

typedef struct glc_kmedoids_options {
    size_t size;             /* set by init */
    uint32_t k;              /* 1..min(rows of positive weight, GLC_MAX_CLUSTERS); default 8 */
    glc_init init;           /* default GLC_INIT_KMEANSPP, which draws by weight x distance */
    const glc_matrix *start; /* k x d, for GLC_INIT_GIVEN alone; each takes its nearest free row */
    uint32_t restarts;       /* runs from random starts, of which the best wins; default 1 */
    uint32_t max_iter;       /* passes over the rows, at least 1; default 300 */
    uint64_t seed;           /* default 0 */
    uint64_t clara_rows;     /* drawn for each sample; n or more searches all rows. The default, 0,
                                searches up to 30,000 rows whole, and else draws 4,000 + 40 k. */
    uint32_t clara_samples;  /* for each restart; default 5 */
    uint32_t precomputed;    /* 1: the data is an n x n matrix, whose row i holds the distances from
                                i, and is searched whole. Make it with a `shift` of zeros and
                                otherwise default options. Its model labels rows of distances to
                                the same n. Default 0. */
} glc_kmedoids_options;

/** A result's `details`. Its `centers` are the medoids' rows, and `iterations` counts passes. */
typedef struct glc_kmedoids_details {
    const uint64_t *rows;     /* k: the centers' input rows, from 0 */
    double loss;              /* the sum of weight x distance to the medoid */
    double bic;               /* lower is better; NaN for a matrix, -infinity without loss */
    double medoid_silhouette; /* for a matrix and k > 1, up to 1; otherwise NaN */
    uint64_t swaps;           /* of the run that won */
    uint64_t clara_rows;      /* drawn for each sample; 0 when all rows were searched */
} glc_kmedoids_details;

GLC_API void glc_kmedoids_options_init(glc_kmedoids_options *options, size_t size);

/** A pass over m searched rows takes O(m^2 d) time, whatever k. Distances are measured as they are
 *  needed, so memory is O(n + k d). The medoids are k different rows, even if some are equal, and
 *  each is in its own cluster; other ties go to the lowest index. The rows must be dense.
 *  `*out` is yours, for glc_result_destroy(); NULL on failure. */
GLC_API glc_status glc_kmedoids(glc_data *data, const glc_kmedoids_options *options,
                                glc_result **out);

#endif
