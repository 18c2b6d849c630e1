/* Expectation-maximization for a Gaussian mixture. */
#ifndef GLC_METHODS_GMM_EM_H
#define GLC_METHODS_GMM_EM_H

#include "library/data/data.h"
#include "library/models/checkpoint/tape.h"
#include "library/models/gmm.h"

typedef struct glc_em {
    glc_mixture mixture, next;
    const double *floors; /* d: added to the variances */
    glc_soft *soft;
    double *sums;
    double weight, log_likelihood; /* totals over the rows, from the last pass */
    uint32_t iterations, passes;
    bool converged;
} glc_em;

/* Free it after a failure too. */
glc_status glc_em_create(glc_points *points, size_t k, bool full, const double *floors, glc_em *em);
void glc_em_free(glc_em *em);

/* Gives each component the share, mean and covariance of the rows that are nearest to its center.
 * `variance` is roughly the rows'. */
glc_status glc_em_start(glc_em *em, const float *centers, double variance);

glc_status glc_em_iterate(glc_em *em, uint32_t max_iter, double tol);

/* Finds the labels and the log-likelihood under the mixture as it stands. */
glc_status glc_em_finish(glc_em *em, int32_t *labels);

/* A mixture of known k, for a checkpoint. */
void glc_mixture_transfer(glc_tape tape, glc_mixture *mixture);

/* merge.c: merges the closest two components, until k are left. */
glc_status glc_mixture_merge(glc_mixture *mixture, size_t k);

/* rounding.c: the part of the rows' mean log-likelihood that is owed to rounded values. */
glc_status glc_mixture_excess(const glc_data *data, const glc_mixture *mixture, double *excess);

#endif
