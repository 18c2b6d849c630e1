/* Floating-point numbers as their bits, and back. */
#ifndef GLC_CORE_MATH_BITS_H
#define GLC_CORE_MATH_BITS_H

#include <stdint.h>
#include <string.h>

static inline uint32_t glc_bits_of_float(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float glc_float_of_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t glc_bits_of_double(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double glc_double_of_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
