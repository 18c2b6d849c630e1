/* A power in plain float32 arithmetic without branches, so that loops over it become vectors and
 * give the same bits with every C library. */
#ifndef GLC_CORE_MATH_POWER_H
#define GLC_CORE_MATH_POWER_H

#include "library/core/math/bits.h"

/* base^exponent for a base in [0, 1] and an exponent above 0. Below 2^-120 it is 0. The relative
 * error is about 2^-23 (1 + |log2 of the result|). */
static inline float glc_fraction_power(float base, float exponent) {
    /* base = 2^whole f, with f within a factor sqrt 2 of 1; ln f = 2 atanh s. */
    const int32_t given = (int32_t)(glc_bits_of_float(base) & INT32_MAX);
    const int32_t bits = given < 0x3F800000 ? given : 0x3F800000; /* NaN counts as 1 */
    const int32_t whole = (bits + 0x004AFB0D) / (1 << 23) - 127;
    const float f = glc_float_of_bits((uint32_t)(bits - whole * (1 << 23)));
    const float s = (f - 1) / (f + 1);
    const float z = s * s;
    const float series = 1 + z * (1.0F / 3 + z * (1.0F / 5 + z * (1.0F / 7 + z * (1.0F / 9))));
    const float depth = -exponent * ((float)whole + 2.88539008F * s * series);

    /* 2^-depth = 2^-halvings e^t */
    const int32_t kept = -((bits > 0) & (depth < 120));
    const float bounded = glc_float_of_bits(glc_bits_of_float(depth) & (uint32_t)kept);
    const int32_t halvings = (int32_t)(bounded + 0.5F);
    const float t = ((float)halvings - bounded) * 0.693147181F;
    const float tail = 1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 720 + t * (1.0F / 5040)));
    const float e = 1 + t * (1 + t * (0.5F + t * (1.0F / 6 + t * tail)));
    return glc_float_of_bits((glc_bits_of_float(e) - ((uint32_t)halvings << 23)) & (uint32_t)kept);
}

#endif
