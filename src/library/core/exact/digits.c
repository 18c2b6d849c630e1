#include "library/core/exact/digits.h"

#include "library/core/distance/rule.h"

#include <string.h>

glc_digits glc_digits_for(glc_range terms, size_t n) {
    /* n digits of up to 2^bits must fit a signed counter, and a digit must fit a double. */
    const int bits = (int)glc_min(50, (size_t)(62 - glc_log2_up(n)));
    glc_digits digits = {.count = glc_div_up((size_t)(terms.high - terms.low), (size_t)bits)};
    for (size_t i = 0; i < digits.count; i++) {
        digits.exponent[i] = terms.low + (int)(digits.count - 1 - i) * bits;
        digits.place[i] = ldexp(1, digits.exponent[i]);
        digits.cutter[i] = 0x1.8p52 * digits.place[i];
    }
    return digits;
}

static int64_t digit(const glc_digits *digits, const uint64_t *counters, size_t index, size_t i) {
    return (int64_t)counters[(index / 4 * digits->count + i) * 4 + index % 4];
}

void glc_digits_add_entries(const glc_digits *digits, uint64_t *counters, const glc_entries *row,
                            size_t d, double weight) {
    for (size_t e = 0; e < row->count; e++)
        glc_digits_add_term(digits, counters, row->columns[e], weight * row->values[e]);
    glc_digits_add_term(digits, counters, d, weight);
}

glc_exact glc_digits_value(const glc_digits *digits, const uint64_t *counters, size_t index) {
    glc_exact value = {{0}};
    for (size_t i = 0; i < digits->count; i++)
        glc_exact_add_scaled(&value, digit(digits, counters, index, i), digits->exponent[i]);
    return value;
}

typedef int64_t digit4 GLC_UNALIGNED_VECTOR(32, 8);
typedef int32_t mask4 GLC_VECTOR(16);

/* One group's four means, from doubles. They nearly always settle them; false if they do not. */
GLC_INLINE bool estimate_means(const glc_digits *digits, const uint64_t *group, double inverse,
                               float *means) {
    glc_double4 sum = {0, 0, 0, 0};
    glc_double4 size = {0, 0, 0, 0};
    for (size_t i = 0; i < digits->count; i++) {
        const glc_double4 term =
            GLC_CONVERT_VECTOR(((const digit4 *)group)[i], glc_double4) * digits->place[i];
        sum += term;
        size += (glc_double4)((digit4)term & INT64_MAX);
    }
    const glc_double4 error = size * 0x1p-48; /* under 32 roundings, each within 2^-53 of `size` */
    const glc_float4 below = GLC_CONVERT_VECTOR((sum - error) * inverse, glc_float4);
    const mask4 settled = below == GLC_CONVERT_VECTOR((sum + error) * inverse, glc_float4);
    const mask4 kept = (below >= GLC_TINY) | (below <= -GLC_TINY);
    *(glc_float4 *)means = (glc_float4)((mask4)below & kept);
    return settled[0] & settled[1] & settled[2] & settled[3];
}

GLC_WIDE static void divide(const glc_digits *digits, const uint64_t *counters, size_t d,
                            const glc_exact *weight, float *means) {
    const double inverse = 1 / glc_exact_to_double(weight);
    for (size_t first = 0; first < d; first += 4) {
        float four[4];
        const size_t count = glc_min(4, d - first);
        float *to = count == 4 ? means + first : four;
        if (!estimate_means(digits, counters + first * digits->count, inverse, to))
            for (size_t j = 0; j < count; j++) {
                const glc_exact sum = glc_digits_value(digits, counters, first + j);
                to[j] = glc_exact_mean(&sum, weight);
            }
        if (count < 4) memcpy(means + first, four, count * sizeof *means);
    }
}

bool glc_digits_means(const glc_digits *digits, const uint64_t *counters, size_t d, float *means) {
    const glc_exact weight = glc_digits_value(digits, counters, d);
    if (glc_exact_is_zero(&weight)) return false;
    divide(digits, counters, d, &weight, means);
    return true;
}
