/* Exact numbers: 512-bit two's complement integers that count units of 2^-224.
 *
 * That holds any sum of weight x coordinate or weight x dist2 in the rule's range (2^-212 to 2^175,
 * times the row count), so sums come out the same in any order. Shaders write the same layout. */
#ifndef GLC_CORE_EXACT_EXACT_H
#define GLC_CORE_EXACT_EXACT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GLC_EXACT_WORDS = 16, GLC_EXACT_LOW = -224 };

typedef struct glc_exact {
    uint32_t word[GLC_EXACT_WORDS]; /* least significant first */
} glc_exact;

void glc_exact_add(glc_exact *sum, const glc_exact *term);
void glc_exact_subtract(glc_exact *sum, const glc_exact *term);

/* Adds integer x 2^exponent, where exponent >= GLC_EXACT_LOW. */
void glc_exact_add_scaled(glc_exact *sum, int64_t integer, int exponent);

/* Adds a multiple of the unit, such as the product of two working floats. */
void glc_exact_add_double(glc_exact *sum, double term);

/* Adds up to 4,096 such terms, many times faster than one by one. Leaves zeros in their place. */
void glc_exact_add_terms(glc_exact *sum, double *terms, size_t count);

/* a x b, rounded toward zero to the unit. */
glc_exact glc_exact_multiply(const glc_exact *a, const glc_exact *b);

/* floor(total x fraction / 2^64) for a total above zero: a uniform draw below it. */
glc_exact glc_exact_portion(const glc_exact *total, uint64_t fraction);

/* Negative, zero or positive as a is below, at or above b. */
int glc_exact_compare(const glc_exact *a, const glc_exact *b);
bool glc_exact_is_zero(const glc_exact *a);

/* The nearest double, ties to even. */
double glc_exact_to_double(const glc_exact *a);

/* The float32 nearest to sum / weight, ties to even, flushed like any coordinate. weight > 0. */
float glc_exact_mean(const glc_exact *sum, const glc_exact *weight);

#endif
