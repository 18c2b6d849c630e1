#include "library/core/exact/exact.h"

#include "library/core/distance/rule.h"
#include "library/core/math/bits.h"

#include <string.h>

enum { WORDS = GLC_EXACT_WORDS, FRACTION_WORDS = -GLC_EXACT_LOW / 32 };

static bool is_negative(const glc_exact *a) {
    return a->word[WORDS - 1] >> 31;
}

static glc_exact negated(const glc_exact *a) {
    glc_exact result = {{0}};
    glc_exact_subtract(&result, a);
    return result;
}

static glc_exact magnitude(const glc_exact *a) {
    return is_negative(a) ? negated(a) : *a;
}

void glc_exact_add(glc_exact *sum, const glc_exact *term) {
    uint64_t carry = 0;
    for (int i = 0; i < WORDS; i++) {
        carry += (uint64_t)sum->word[i] + term->word[i];
        sum->word[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

void glc_exact_subtract(glc_exact *sum, const glc_exact *term) {
    uint64_t carry = 1;
    for (int i = 0; i < WORDS; i++) {
        carry += (uint64_t)sum->word[i] + (uint32_t)~term->word[i];
        sum->word[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

void glc_exact_add_scaled(glc_exact *sum, int64_t integer, int exponent) {
    const int64_t sign = integer < 0 ? -1 : 1;
    const uint64_t size = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    const unsigned place = (unsigned)(exponent - GLC_EXACT_LOW);
    const unsigned shift = place % 32;
    uint64_t piece = (uint32_t)(size << shift);
    uint64_t rest = size >> (32 - shift);
    int64_t carry = 0;
    for (unsigned i = place / 32; i < WORDS && (piece || rest || carry); i++) {
        carry += sum->word[i] + sign * (int64_t)piece;
        sum->word[i] = (uint32_t)carry;
        carry >>= 32;
        piece = (uint32_t)rest;
        rest >>= 32;
    }
}

void glc_exact_add_double(glc_exact *sum, double term) {
    if (term == 0) return;
    const uint64_t bits = glc_bits_of_double(term);
    const uint64_t leading_one = (uint64_t)1 << 52;
    const uint64_t mantissa = (bits & (leading_one - 1)) | leading_one;
    const int zeros = glc_trailing_zeros(mantissa);
    const int64_t odd = (int64_t)(mantissa >> zeros);
    glc_exact_add_scaled(sum, term < 0 ? -odd : odd, (int)((bits >> 52) & 0x7FF) - 1075 + zeros);
}

/* Cuts 50-bit digits off all the terms, highest first, as digits.h explains. One is often enough.
 */
void glc_exact_add_terms(glc_exact *sum, double *terms, size_t count) {
    int32_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t biased_exponent = (int32_t)(glc_bits_of_double(terms[i]) >> 52) & 0x7FF;
        greatest = biased_exponent > greatest ? biased_exponent : greatest;
    }
    uint64_t left = (uint64_t)greatest;
    for (int exponent = greatest - 1022; left != 0 && exponent > GLC_EXACT_LOW;) {
        exponent = exponent - 50 > GLC_EXACT_LOW ? exponent - 50 : GLC_EXACT_LOW;
        const double cutter = ldexp(1.5, 52 + exponent);
        uint64_t digits = 0;
        left = 0;
        for (size_t i = 0; i < count; i++) {
            const double rounded = terms[i] + cutter;
            digits += glc_bits_of_double(rounded) - glc_bits_of_double(cutter);
            terms[i] -= rounded - cutter;
            left |= glc_bits_of_double(terms[i]) << 1;
        }
        glc_exact_add_scaled(sum, (int64_t)digits, exponent);
    }
}

/* Schoolbook product of two magnitudes, less its lowest `dropped` words. */
static glc_exact product(const glc_exact *a, const uint32_t *b, int b_words, int dropped) {
    uint32_t full[2 * WORDS] = {0};
    for (int j = 0; j < b_words; j++) {
        if (b[j] == 0) continue;
        uint64_t carry = 0;
        for (int i = 0; i < WORDS; i++) {
            carry += (uint64_t)a->word[i] * b[j] + full[i + j];
            full[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        full[j + WORDS] = (uint32_t)carry;
    }
    glc_exact result;
    memcpy(result.word, full + dropped, sizeof result.word);
    return result;
}

glc_exact glc_exact_multiply(const glc_exact *a, const glc_exact *b) {
    const glc_exact left = magnitude(a);
    const glc_exact right = magnitude(b);
    const glc_exact result = product(&left, right.word, WORDS, FRACTION_WORDS);
    return is_negative(a) != is_negative(b) ? negated(&result) : result;
}

glc_exact glc_exact_portion(const glc_exact *total, uint64_t fraction) {
    const uint32_t words[2] = {(uint32_t)fraction, (uint32_t)(fraction >> 32)};
    return product(total, words, 2, 2);
}

int glc_exact_compare(const glc_exact *a, const glc_exact *b) {
    if (is_negative(a) != is_negative(b)) return is_negative(a) ? -1 : 1;
    for (int i = WORDS - 1; i >= 0; i--)
        if (a->word[i] != b->word[i]) return a->word[i] < b->word[i] ? -1 : 1;
    return 0;
}

bool glc_exact_is_zero(const glc_exact *a) {
    return glc_exact_compare(a, &(const glc_exact){{0}}) == 0;
}

double glc_exact_to_double(const glc_exact *a) {
    const glc_exact size = magnitude(a);
    int top = WORDS - 1;
    while (top > 1 && size.word[top] == 0) top--;
    uint64_t leading = (uint64_t)size.word[top] << 32 | size.word[top - 1];
    int shift = 0;
    if (top > 1) {
        /* Fill all 64 bits, and let the last stand for everything below, so that one rounding does.
         */
        shift = glc_leading_zeros(size.word[top]) - 32;
        const uint64_t next = (uint64_t)size.word[top - 2] << shift;
        leading = leading << shift | next >> 32 | ((uint32_t)next != 0);
        for (int i = 0; i < top - 2; i++) leading |= size.word[i] != 0;
    }
    const double value = ldexp((double)leading, 32 * (top - 1) - shift + GLC_EXACT_LOW);
    return is_negative(a) ? -value : value;
}

float glc_exact_mean(const glc_exact *sum, const glc_exact *weight) {
    /* Three roundings leave the double quotient within 2^-51 of the true one. */
    const double estimate = glc_exact_to_double(sum) / glc_exact_to_double(weight);
    if (fabs(estimate) < GLC_TINY / 2) return 0;
    const double error = fabs(estimate) * 0x1p-50;
    const float below = (float)(estimate - error);
    const float above = (float)(estimate + error);
    if (below == above) return glc_flush(below);

    const double middle = ((double)below + above) / 2;
    glc_exact boundary = {{0}};
    glc_exact_add_double(&boundary, middle);
    boundary = glc_exact_multiply(&boundary, weight);
    const int side = glc_exact_compare(sum, &boundary);
    if (side == 0) return glc_flush((float)middle);
    return glc_flush(side < 0 ? below : above);
}
