/** How good a labeling is: by the data alone, or against known classes.
 *
 *  Labels are any numbers from 0 up; a row with a negative one is passed over. A score that
 *  is not defined, as for a single cluster, is NaN. */
#ifndef GLCLUSTER_SCORE_H
#define GLCLUSTER_SCORE_H

#include <glcluster/data.h>

typedef struct glc_score_options {
    size_t size;     /* set by init */
    uint64_t sample; /* Dunn and silhouette, which cost O(rows^2 d), use a random sample of this
                        many rows when there are more; default 20,000, and 0 leaves them out */
    uint64_t seed;   /* for the sample; default 0 */
} glc_score_options;

GLC_API void glc_score_options_init(glc_score_options *options, size_t size);

/** Distances follow the data set's metric, in scaled units if the columns are scaled. Means are
 *  weighted, and a row of weight zero is passed over. */
typedef struct glc_scores {
    size_t size;           /* set by you, to its sizeof */
    size_t n, k;           /* rows scored, and their distinct labels */
    size_t pairwise_rows;  /* behind dunn and silhouette: below n if they were sampled */
    double inertia;        /* about each cluster's mean */
    double davies_bouldin; /* lower is better; higher for the rest */
    double calinski_harabasz;
    double dunn; /* least distance between clusters / greatest within one */
    double silhouette;
    const char *engine; /* "raster", "compute" or "cpu"; all give the same bits */
} glc_scores;

/** `labels` has one for each input row of `data`, dropped ones too, and at most GLC_MAX_CLUSTERS
 *  distinct ones. Takes O(n + k d) memory. */
GLC_API glc_status glc_score(glc_data *data, const int32_t *labels, size_t count,
                             const glc_score_options *options, glc_scores *scores);

typedef struct glc_agreement {
    size_t size; /* set by you, to its sizeof */
    size_t n;    /* rows that have both a label and a class */
    double adjusted_rand;
    double normalized_mutual_information; /* over the arithmetic mean of the two entropies */
    double purity;                        /* the share of rows in their cluster's commonest class */
} glc_agreement;

/** Compares `count` labels with the true classes, in O(count) time. */
GLC_API glc_status glc_score_agreement(glc_context *ctx, const int32_t *labels,
                                       const int32_t *truth, size_t count,
                                       glc_agreement *agreement);

#endif
