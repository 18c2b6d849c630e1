#include "library/core/distance/sphere.h"

#include "library/core/context.h"
#include "library/core/distance/rule.h"

#include <string.h>

/* Flushes by a mask: it vectorizes, where a branch would stumble over a wide center's zeros. */
static inline float unit_value(double value, double inverse_length) {
    union {
        float value;
        int32_t bits;
    } unit = {(float)(value * inverse_length)}, tiny = {GLC_TINY};
    unit.bits &= -((unit.bits & INT32_MAX) >= tiny.bits);
    return unit.value;
}

GLC_WIDE static void scale_floats(const float *values, size_t count, double factor, float *unit) {
    for (size_t j = 0; j < count; j++) unit[j] = unit_value(values[j], factor);
}

/* A power of two, which changes no digit, that keeps the squares in range; 0 if all are zero. */
static double safe_scale(const double *values, size_t count) {
    double greatest = 0;
    for (size_t j = 0; j < count; j++)
        greatest = fabs(values[j]) > greatest ? fabs(values[j]) : greatest;
    if (greatest == 0) return 0;
    return greatest > 0x1p300 ? 0x1p-600 : greatest < 0x1p-300 ? 0x1p600 : 1;
}

bool glc_normalize(const double *values, size_t count, float *unit) {
    const double scale = safe_scale(values, count);
    if (scale == 0) return false;
    double squares = 0;
    for (size_t j = 0; j < count; j++) squares += (values[j] * scale) * (values[j] * scale);
    const double inverse_length = 1 / sqrt(squares);
    for (size_t j = 0; j < count; j++) unit[j] = unit_value(values[j] * scale, inverse_length);
    return true;
}

bool glc_has_direction(glc_metric metric, const double *values, size_t count) {
    const double blank = metric == GLC_METRIC_PEARSON ? values[0] : 0;
    for (size_t j = 0; j < count; j++)
        if (values[j] != blank) return true;
    return false;
}

/* A row of doubles or of floats. */
typedef struct any_row {
    const double *doubles;
    const float *floats;
    double scale;
} any_row;

static inline double value_at(any_row row, size_t j) {
    return row.doubles ? row.doubles[j] * row.scale : row.floats[j];
}

/* Values count from the first, so a constant row gives exact zeros, and an offset costs no digits.
 */
static inline bool standardize(any_row row, size_t count, float *unit) {
    const double first = value_at(row, 0);
    double mean = 0;
    for (size_t j = 0; j < count; j++) mean += value_at(row, j) - first;
    mean /= (double)count;
    double squares = 0;
    for (size_t j = 0; j < count; j++) {
        const double deviation = value_at(row, j) - first - mean;
        squares += deviation * deviation;
    }
    if (squares == 0) return false;
    const double inverse_length = 1 / sqrt(squares);
    for (size_t j = 0; j < count; j++)
        unit[j] = unit_value(value_at(row, j) - first - mean, inverse_length);
    return true;
}

bool glc_find_direction(glc_metric metric, const double *values, size_t count, float *unit) {
    if (metric != GLC_METRIC_PEARSON) return glc_normalize(values, count, unit);
    return standardize((any_row){values, NULL, safe_scale(values, count)}, count, unit);
}

bool glc_turn_to_direction(glc_metric metric, float *values, size_t count) {
    if (metric != GLC_METRIC_PEARSON) return glc_normalize_floats(values, count, values);
    return standardize((any_row){NULL, values, 1}, count, values);
}

bool glc_normalize_floats(const float *values, size_t count, float *unit) {
    double squares = 0;
    for (size_t j = 0; j < count; j++) squares += (double)values[j] * values[j];
    if (squares == 0) return false;
    scale_floats(values, count, 1 / sqrt(squares), unit);
    return true;
}

static bool equal(const float *a, const float *b, size_t d) {
    for (size_t j = 0; j < d; j++)
        if (a[j] != b[j]) return false;
    return true;
}

bool glc_turn_center(float *center, float *mean, size_t d) {
    if (equal(center, mean, d) || !glc_normalize_floats(mean, d, mean) || equal(center, mean, d))
        return false;
    memcpy(center, mean, d * sizeof *mean);
    return true;
}
