/* What the parts of k-medoids share. */
#ifndef GLC_METHODS_KMEDOIDS_MEDOIDS_H
#define GLC_METHODS_KMEDOIDS_MEDOIDS_H

#include "library/core/distance/rule.h"
#include "library/core/math/random.h"
#include "library/methods/result.h"

#include <glcluster/kmedoids.h>

/* k different rows of positive weight, among some points. */
typedef struct glc_medoids {
    glc_points *points;
    bool precomputed;
    size_t k;
    size_t *rows;
} glc_medoids;

/* From row i to row j; never a square. */
static inline float glc_medoids_distance(const glc_medoids *medoids, size_t i, size_t j) {
    const glc_rows *rows = medoids->points->rows;
    if (medoids->precomputed) return glc_row(rows, i)[j];
    const float dist2 = glc_distance(rows->metric, glc_row(rows, i), glc_row(rows, j), rows->d);
    return glc_metric_is_squared(rows->metric) ? sqrtf(dist2) : dist2;
}

/* The threads worth waking to measure every row against `count` others. */
static inline unsigned glc_medoids_threads(const glc_medoids *medoids, size_t count) {
    const glc_rows *rows = medoids->points->rows;
    const size_t each = 8 + (medoids->precomputed ? 0 : rows->d);
    return glc_threads_for(medoids->points->ctx, rows->n * count * each);
}

/* A row's two nearest medoids, as places below k. With k = 1 the second is far, and place 1. */
typedef struct glc_nearest_two {
    float distance[2];
    uint32_t medoid[2];
} glc_nearest_two;

glc_nearest_two glc_medoids_nearest_two(const glc_medoids *medoids, size_t i);

/* start.c. `random` serves the two random methods. */
glc_status glc_medoids_start(glc_medoids *medoids, glc_init init, glc_random *random);
glc_status glc_medoids_start_near(glc_medoids *medoids, const glc_data *data,
                                  const glc_matrix *given);

typedef struct glc_pam_outcome {
    uint32_t passes;
    uint64_t swaps;
    bool converged;
} glc_pam_outcome;

/* pam.c: swaps medoids for other rows while that lowers the loss. */
glc_status glc_pam(glc_medoids *medoids, uint32_t max_passes, glc_pam_outcome *outcome);

/* clara.c: the same on a sample of `draws` rows and the medoids. With a random `init` the search
 * starts afresh, and otherwise from the medoids. */
glc_status glc_pam_on_sample(glc_medoids *medoids, const glc_kmedoids_options *options,
                             size_t draws, glc_random *random, glc_pam_outcome *outcome);

/* assign.c: all rows against the medoids. */
typedef struct glc_medoids_fit {
    int32_t *labels; /* room for n */
    float *centers;  /* room for k x d */
    glc_exact loss, inertia;
} glc_medoids_fit;

glc_status glc_medoids_assign(const glc_medoids *medoids, glc_medoids_fit *fit);
glc_status glc_medoids_bic(const glc_data *data, const glc_medoids *medoids,
                           const glc_medoids_fit *fit, int length_exponent, double *bic);
double glc_medoids_silhouette(const glc_medoids *medoids);

static inline bool glc_init_is_random(glc_init init) {
    return init == GLC_INIT_KMEANSPP || init == GLC_INIT_RANDOM;
}

#endif
