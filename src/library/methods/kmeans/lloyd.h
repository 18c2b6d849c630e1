/* Lloyd's iterations on a fit. */
#ifndef GLC_METHODS_KMEANS_LLOYD_H
#define GLC_METHODS_KMEANS_LLOYD_H

#include "library/engines/engine.h"

typedef struct glc_lloyd_options {
    uint32_t max_iter;
    double shift_limit; /* the centers' total squared shift that ends the run, in working units */
    bool relocate;      /* empty clusters take rows */
    glc_status (*before_update)(glc_context *ctx); /* or NULL */
} glc_lloyd_options;

typedef struct glc_lloyd_outcome {
    uint32_t iterations, assignments;
    bool converged;
    glc_exact inertia;
} glc_lloyd_outcome;

/* Goes on from the counts in `*outcome`, which are zero for a new run. Leaves the fit with the
 * labels of its final centers. */
glc_status glc_lloyd(glc_fit *fit, const glc_lloyd_options *options, glc_lloyd_outcome *outcome);

#endif
