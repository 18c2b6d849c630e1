/** k-centers by farthest-first traversal, under every metric. The centers are rows. */
#ifndef GLCLUSTER_KCENTERS_H
#define GLCLUSTER_KCENTERS_H

#include <glcluster/data.h>
#include <glcluster/result.h>

#define GLC_KCENTERS_RANDOM_FIRST UINT64_MAX

typedef struct glc_kcenters_options {
    size_t size;    /* set by init */
    uint32_t k;     /* the most centers, 1..min(n, GLC_MAX_CLUSTERS), or 0 for as many as
                       `radius` takes; default 8 */
    double radius;  /* ends the run once every row is this near a center; default 0 */
    uint64_t first; /* the input row, from 0, that is the first center; default
                       GLC_KCENTERS_RANDOM_FIRST, one drawn by weight */
    uint64_t seed;  /* for that; default 0 */
} glc_kcenters_options;

/** A result's `details`. */
typedef struct glc_kcenters_details {
    const uint64_t *rows; /* k: the centers' input rows, from 0 */
    double radius;        /* the greatest distance from a row to its center */
} glc_kcenters_details;

GLC_API void glc_kcenters_options_init(glc_kcenters_options *options, size_t size);

/** Covers `data`, dense or sparse, in at most O(n k d) time and O(n + k d) memory. Ties go to the
 *  lowest row and the earliest center. A row of weight zero gets a label, but is never a center and
 *  does not count toward the radius. `converged` is false if a positive `radius` was not reached.
 *  `*out` is yours, for glc_result_destroy(); NULL on failure. */
GLC_API glc_status glc_kcenters(glc_data *data, const glc_kcenters_options *options,
                                glc_result **out);

#endif
