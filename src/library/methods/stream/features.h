/* Cluster features: summaries that rows and other features can be added to, and taken from.
 *
 * The papers keep sums of x and x^2, whose difference cancels far from the origin: in float32,
 * (+-1, +-1) + 30,000 has no radius left. These keep the mean and the spread about it instead, in
 * double, by the updates of Chan, Golub and LeVeque. */
#ifndef GLC_METHODS_STREAM_FEATURES_H
#define GLC_METHODS_STREAM_FEATURES_H

#include "library/methods/stream/summary.h"

typedef struct glc_feature {
    glc_mass mass; /* no rows: empty */
    double mean[];
} glc_feature;

static inline size_t glc_feature_bytes(size_t d) {
    return sizeof(glc_feature) + d * sizeof(double);
}

/* Number `i` of features that lie one after another. */
static inline glc_feature *glc_feature_at(void *features, size_t d, size_t i) {
    return (glc_feature *)((char *)features + i * glc_feature_bytes(d));
}

/* With the means dist2 apart, joining weights a and b adds dist2 a b / (a + b) to the spread. */
static inline glc_mass glc_mass_join(glc_mass a, glc_mass b, double dist2) {
    const double weight = a.weight + b.weight;
    return (glc_mass){a.rows + b.rows, weight,
                      a.ssq + b.ssq + dist2 * a.weight * (b.weight / weight)};
}

void glc_feature_add_row(glc_feature *feature, const float *x, size_t d, double weight);
void glc_feature_add(glc_feature *feature, const glc_feature *other, size_t d);

/* `part` is some of the feature's rows. */
void glc_feature_remove(glc_feature *feature, const glc_feature *part, size_t d);

void glc_feature_put(glc_writer *writer, const glc_feature *feature, size_t d);
void glc_feature_get(glc_reader *reader, glc_feature *feature, size_t d);

#endif
