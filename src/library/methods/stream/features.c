#include "library/methods/stream/features.h"

#include "library/core/distance/rule.h"

#include <string.h>

void glc_feature_add_row(glc_feature *feature, const float *x, size_t d, double weight) {
    const double share = weight / (feature->mass.weight + weight);
    double lanes[4] = {0, 0, 0, 0}; /* four sums, so that the loop can be vectorized as written */
    size_t j = 0;
    for (; j + 4 <= d; j += 4)
        for (size_t lane = 0; lane < 4; lane++) {
            const double step = x[j + lane] - feature->mean[j + lane];
            lanes[lane] += step * step;
            feature->mean[j + lane] += share * step;
        }
    for (; j < d; j++) {
        const double step = x[j] - feature->mean[j];
        lanes[0] += step * step;
        feature->mean[j] += share * step;
    }
    feature->mass = glc_mass_join(feature->mass, (glc_mass){1, weight, 0},
                                  (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]));
}

void glc_feature_add(glc_feature *feature, const glc_feature *other, size_t d) {
    if (other->mass.rows == 0) return;
    const double share = other->mass.weight / (feature->mass.weight + other->mass.weight);
    double dist2 = 0;
    for (size_t j = 0; j < d; j++) {
        const double step = other->mean[j] - feature->mean[j];
        dist2 += step * step;
        feature->mean[j] += share * step;
    }
    feature->mass = glc_mass_join(feature->mass, other->mass, dist2);
}

void glc_feature_remove(glc_feature *feature, const glc_feature *part, size_t d) {
    const glc_mass whole = feature->mass;
    const double rest = whole.weight - part->mass.weight;
    if (whole.rows <= part->mass.rows || rest <= 0) {
        memset(feature, 0, glc_feature_bytes(d));
        return;
    }
    const double ratio = part->mass.weight / rest;
    double dist2 = 0;
    for (size_t j = 0; j < d; j++) {
        const double step = feature->mean[j] - part->mean[j];
        dist2 += step * step;
        feature->mean[j] += ratio * step;
    }
    const double ssq = whole.ssq - part->mass.ssq - dist2 * whole.weight * ratio;
    feature->mass = (glc_mass){whole.rows - part->mass.rows, rest, fmax(0, ssq)};
}

void glc_feature_put(glc_writer *writer, const glc_feature *feature, size_t d) {
    glc_mass_put(writer, &feature->mass);
    for (size_t j = 0; j < d; j++) glc_put_double(writer, feature->mean[j]);
}

void glc_feature_get(glc_reader *reader, glc_feature *feature, size_t d) {
    feature->mass = glc_mass_get(reader);
    for (size_t j = 0; j < d; j++) {
        feature->mean[j] = glc_get_double(reader);
        reader->damaged |= !(fabs(feature->mean[j]) <= 2.0 * GLC_HUGE);
    }
}
