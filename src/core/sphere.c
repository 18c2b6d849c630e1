#include "core/sphere.h"

#include "core/context.h"
#include "core/rule.h"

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

bool glc_normalize(const double *values, size_t count, float *unit) {
    double greatest = 0;
    for (size_t j = 0; j < count; j++)
        greatest = fabs(values[j]) > greatest ? fabs(values[j]) : greatest;
    if (greatest == 0) return false;
    /* A power of two changes no digit, and keeps the squares in range. */
    const double scale = greatest > 0x1p300 ? 0x1p-600 : greatest < 0x1p-300 ? 0x1p600 : 1;
    double squares = 0;
    for (size_t j = 0; j < count; j++) squares += (values[j] * scale) * (values[j] * scale);
    const double inverse_length = 1 / sqrt(squares);
    for (size_t j = 0; j < count; j++) unit[j] = unit_value(values[j] * scale, inverse_length);
    return true;
}

bool glc_has_direction(const double *values, size_t count) {
    for (size_t j = 0; j < count; j++)
        if (values[j] != 0) return true;
    return false;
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
