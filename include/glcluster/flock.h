/** Flocking: rows fly as boids, and those of a kind gather. */
#ifndef GLCLUSTER_FLOCK_H
#define GLCLUSTER_FLOCK_H

#include <glcluster/data.h>
#include <glcluster/result.h>

/** Every step compares all pairs of rows, so more are refused. */
#define GLC_MAX_FLOCK_ROWS 20000

typedef struct glc_flock_options {
    size_t size;    /* set by init */
    uint32_t k;     /* clusters, 1..n; default 8 */
    uint32_t steps; /* of the flight, at least 1; default 200 */
    uint64_t seed;  /* default 0 */
} glc_flock_options;

/** A result's `details`. */
typedef struct glc_flock_details {
    const double *positions; /* n x 3: where each input row ended; NaN for a dropped one */
} glc_flock_details;

GLC_API void glc_flock_options_init(glc_flock_options *options, size_t size);

/** Lets the rows of a cosine data set without weights, dense or sparse, fly, and reads k clusters
 *  from where they end. Takes O(n^2) time a step, up to O(n^2 d) once, and O(n + k d) memory beside
 *  a copy of the non-zeros. The centers are the flocks' mean directions, and there is no model.
 *  `iterations` is the steps, and `converged` only says that all were flown.
 *  `*out` is yours, for glc_result_destroy(); NULL on failure. */
GLC_API glc_status glc_flock(glc_data *data, const glc_flock_options *options, glc_result **out);

#endif
