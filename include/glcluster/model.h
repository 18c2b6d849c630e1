/** Fitted models: label new rows, now or after saving. */
#ifndef GLCLUSTER_MODEL_H
#define GLCLUSTER_MODEL_H

#include <glcluster/data.h>

/** What made a result or a model. Only the first six have models; a stream's is one of k-means. */
typedef enum glc_algorithm {
    GLC_ALGORITHM_KMEANS = 0,
    GLC_ALGORITHM_FCM,
    GLC_ALGORITHM_GMM,
    GLC_ALGORITHM_KMEDOIDS,
    GLC_ALGORITHM_KCENTERS,
    GLC_ALGORITHM_SOM,
    GLC_ALGORITHM_HAC,
    GLC_ALGORITHM_DBSCAN,
    GLC_ALGORITHM_CAST,
    GLC_ALGORITHM_FLOCK,
    GLC_ALGORITHM_STREAM,
    GLC_ALGORITHM_HDBSCAN
} glc_algorithm;

/** Read-only, and tied to no context. The library allocates it, so later versions may append
 *  fields. Behind it lie the frame, the scaling and the centers exactly as the engines had them. */
typedef struct glc_model {
    size_t d;
    size_t k;
    const double *centers;    /* k x d, row-major, in the input's units */
    const char *const *names; /* d, or NULL; these two are from glc_data_options */
    const uint32_t *numbers;  /* d */
    glc_scale scale;
    glc_missing missing;
    const char *note; /* from glc_data_options, or NULL */
    glc_metric metric;
    glc_algorithm algorithm;
    const uint32_t *categories; /* d, or NULL without any; from glc_data_options */
    /* Each column's least and greatest value among the rows of the fit, d of each, in the input's
     * units and rounded as the rows were. Under cosine or Pearson with no scale or categories they
     * are those of the rows at length 1, as the centers are. Both are NULL for sparse rows, under
     * RMSD, and in a model of format 1. */
    const double *least;
    const double *greatest;
} glc_model;

typedef struct glc_predict_options {
    size_t size;         /* set by init */
    glc_missing missing; /* default GLC_MISSING_AS_FITTED. GLC_MISSING_MEAN and _MEDIAN each need
                            a model that was fitted with it. */
    uint64_t first_row;  /* rows that came before these, so that messages count on; default 0 */
} glc_predict_options;

GLC_API void glc_predict_options_init(glc_predict_options *options, size_t size);

/** Writes each row's nearest or likeliest cluster to `labels`, or -1 for a dropped row. Beside the
 *  model it holds a bounded batch. The rows of the fit get the fit's labels, on any engine and
 *  however they are cut into calls; but under a Gaussian mixture, rounding may decide a near tie
 *  otherwise. `engine` is NULL, or receives the name of the engine that ran. */
GLC_API glc_status glc_predict(glc_context *ctx, const glc_model *model, const glc_matrix *x,
                               const glc_predict_options *options, int32_t *labels,
                               const char **engine);

/** Writes how much each row belongs to each cluster to `memberships` (n x k, row-major). A row's
 *  sum to 1, and a dropped row's are NaN. Only fuzzy c-means and Gaussian mixtures have them; other
 *  models fail with GLC_ERR_ARGUMENT, even without rows. `engine` is as for glc_predict(). */
GLC_API glc_status glc_predict_memberships(glc_context *ctx, const glc_model *model,
                                           const glc_matrix *x, const glc_predict_options *options,
                                           float *memberships, const char **engine);

/** Writes each row's `count` nearest centers, 1..k of them, to `clusters`, and its distances from
 *  them to `distances`. Both are n x count, nearest first and the lowest cluster on ties, and
 *  either may be NULL. A dropped row's are -1 and NaN. Distances are float32's, under the model's
 *  metric and after any scaling. The first cluster is glc_predict()'s label, except where clusters
 *  have shapes, as in a Gaussian mixture or in fuzzy c-means with a covariance. Models under RMSD
 *  or of a precomputed matrix fail with GLC_ERR_ARGUMENT, even without rows. Memory and `engine`
 *  are as for glc_predict(). */
GLC_API glc_status glc_predict_nearest(glc_context *ctx, const glc_model *model,
                                       const glc_matrix *x, const glc_predict_options *options,
                                       uint32_t count, int32_t *clusters, double *distances,
                                       const char **engine);

/** Writes the natural log of a Gaussian mixture's density at each row, in the input's units, to
 *  `log_likelihoods`; NaN for a dropped row. It runs on the processor, in float32. Other models
 *  fail with GLC_ERR_ARGUMENT, even without rows. */
GLC_API glc_status glc_predict_log_likelihoods(glc_context *ctx, const glc_model *model,
                                               const glc_matrix *x,
                                               const glc_predict_options *options,
                                               double *log_likelihoods);

/** Writes the model's bytes to `buffer` if they fit in `capacity`, and returns their count either
 *  way. They carry a format version and a checksum, and open on any machine and later release. */
GLC_API size_t glc_model_save(const glc_model *model, void *buffer, size_t capacity);

/** `*out` is yours, for glc_model_destroy(); NULL on failure. Fails with GLC_ERR_DATA on bytes that
 *  are no whole model, and GLC_ERR_UNSUPPORTED on a later release's. */
GLC_API glc_status glc_model_load(glc_context *ctx, const void *bytes, size_t size,
                                  glc_model **out);

/** For a loaded model. A result's model goes with its result. */
GLC_API void glc_model_destroy(glc_model *model);

#endif
