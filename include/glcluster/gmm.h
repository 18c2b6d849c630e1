/** Gaussian mixtures, by expectation-maximization (EM). */
#ifndef GLCLUSTER_GMM_H
#define GLCLUSTER_GMM_H

#include <glcluster/kmeans.h>

#define GLC_MAX_GMM_CLUSTERS 4096

typedef enum glc_covariance {
    GLC_COVARIANCE_FULL = 0, /* each component is an ellipsoid at any angle */
    GLC_COVARIANCE_DIAGONAL  /* along the axes */
} glc_covariance;

typedef struct glc_gmm_options {
    size_t size;                 /* set by init */
    uint32_t k;                  /* components, 1..min(n, GLC_MAX_GMM_CLUSTERS); default 8 */
    glc_init init;               /* for k-means, whose clusters start EM; default k-means++ */
    const glc_matrix *start;     /* as for k-means */
    uint32_t restarts;           /* of k-means and EM, of which the likeliest wins; default 1 */
    uint32_t max_iter;           /* at least 1; default 300 */
    double tol;                  /* ends a run when the mean log-likelihood changes by less;
                                    default 1e-4 */
    uint64_t seed;               /* default 0 */
    double variance_floor;       /* added to every variance, after any scaling. The default, 0,
                                    means 1e-6, times the column's variance if that is below 1; and
                                    0.05 for the indicators of a category. */
    const glc_model *merge_from; /* NULL, or a mixture of the same data and covariance with at least
                                    k components. In place of k-means, its closest pairs are merged
                                    until k are left. */
    glc_covariance covariance;   /* default GLC_COVARIANCE_FULL */
    const glc_checkpoint *checkpoint; /* default NULL */
} glc_gmm_options;

/** A result's `details`, in the input's units. A row of weight w counts as w rows; weights
 *  that average below 1 are first scaled to average 1. */
typedef struct glc_gmm_details {
    glc_covariance covariance;
    const double *proportions; /* k, which sum to 1 */
    const double *covariances; /* k x d x d, or k x d variances */
    double log_likelihood;     /* the sum over the rows, of the returned mixture */
    uint64_t parameters;       /* the free ones, p */
    double bic, aic;           /* -2 log_likelihood + p ln n, and + 2 p; lower is better */
    double excess;             /* the part of log_likelihood that is owed to components thinner than
                                  the steps between rounded values; add twice this to compare k */
} glc_gmm_details;

GLC_API void glc_gmm_options_init(glc_gmm_options *options, size_t size);

/** Fits a mixture to Euclidean rows. An iteration takes O(n k d^2) time and O(k d^2) memory, or d
 *  for d^2 with diagonal covariances. The centers are the means, a row's label is its likeliest
 *  component, and glc_predict_memberships() gives the probabilities. Runs on one engine and device
 *  are identical, and engines agree closely. `*out` is yours, for glc_result_destroy(); NULL on
 *  failure. */
GLC_API glc_status glc_gmm(glc_data *data, const glc_gmm_options *options, glc_result **out);

#endif
