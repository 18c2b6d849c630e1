#include "core/digits.h"

#include "core/rule.h"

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

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline void add_term(const glc_digits *digits, uint64_t *counters, size_t index,
                            double term) {
    const size_t count = digits->count;
    for (size_t i = 0; i < count; i++) {
        const double rounded = term + digits->cutter[i];
        counters[(index / 4 * count + i) * 4 + index % 4] +=
            bits_of(rounded) - bits_of(digits->cutter[i]);
        term -= rounded - digits->cutter[i];
    }
}

void glc_digits_add_entries(const glc_digits *digits, uint64_t *counters, const glc_entries *row,
                            size_t d, double weight) {
    for (size_t e = 0; e < row->count; e++)
        add_term(digits, counters, row->columns[e], weight * row->values[e]);
    add_term(digits, counters, d, weight);
}

glc_exact glc_digits_value(const glc_digits *digits, const uint64_t *counters, size_t index) {
    glc_exact value = {{0}};
    for (size_t i = 0; i < digits->count; i++)
        glc_exact_add_scaled(&value, digit(digits, counters, index, i), digits->exponent[i]);
    return value;
}

bool glc_digits_means(const glc_digits *digits, const uint64_t *counters, size_t d, float *means) {
    const glc_exact weight = glc_digits_value(digits, counters, d);
    if (glc_exact_is_zero(&weight)) return false;
    const double inverse = 1 / glc_exact_to_double(&weight);
    for (size_t j = 0; j < d; j++) {
        double sum = 0;
        double size = 0;
        for (size_t i = 0; i < digits->count; i++) {
            const double term = (double)digit(digits, counters, j, i) * digits->place[i];
            sum += term;
            size += fabs(term);
        }
        /* Under 32 roundings, each within 2^-53 of `size`: doubles nearly always settle it. */
        const double error = size * 0x1p-48;
        const float below = (float)((sum - error) * inverse);
        if (below == (float)((sum + error) * inverse)) {
            means[j] = glc_flush(below);
        } else {
            const glc_exact exact_sum = glc_digits_value(digits, counters, j);
            means[j] = glc_exact_mean(&exact_sum, &weight);
        }
    }
    return true;
}
