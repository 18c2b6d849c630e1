/* What sets the metrics apart, beside their terms in rule.h. */
#ifndef GLC_CORE_DISTANCE_METRIC_H
#define GLC_CORE_DISTANCE_METRIC_H

#include <glcluster/data.h>

#define GLC_LAST_METRIC GLC_METRIC_RMSD

/* Whether the rule's dist2 is the square of the distance. Otherwise it is the distance itself. */
static inline bool glc_metric_is_squared(glc_metric metric) {
    return metric == GLC_METRIC_EUCLIDEAN || metric == GLC_METRIC_RMSD;
}

/* Rows and centers have length 1. To the engines, Pearson is cosine on centered rows. */
static inline bool glc_metric_is_angular(glc_metric metric) {
    return metric == GLC_METRIC_COSINE || metric == GLC_METRIC_PEARSON;
}

/* Whether a cluster's mean, at length 1 if angular, is the center with the least sum of dist2. */
static inline bool glc_metric_has_means(glc_metric metric) {
    return metric == GLC_METRIC_EUCLIDEAN || glc_metric_is_angular(metric);
}

/* Whether the data set changes each row as a whole: brings it to length 1, or to the origin. */
static inline bool glc_metric_moves_rows(glc_metric metric) {
    return glc_metric_is_angular(metric) || metric == GLC_METRIC_RMSD;
}

/* The word after --metric. */
static inline const char *glc_metric_name(glc_metric metric) {
    static const char *const names[] = {"euclidean", "cosine",  "manhattan",
                                        "chebyshev", "pearson", "rmsd"};
    return names[metric];
}

/* What a row without direction is, for messages. */
static inline const char *glc_metric_blank_row(glc_metric metric) {
    return metric == GLC_METRIC_PEARSON ? "constant" : "all zeros";
}

#endif
