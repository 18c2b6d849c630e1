/* Exact sums at SIMD speed: the host's running sums of coordinates.
 *
 * A term is cut into a few signed digits of fixed place value, each added to a 64-bit counter of
 * its own. The counters have room for every row, so nothing ever carries, and removing a term
 * takes away exactly the digits that adding it gave.
 *
 * Adding 1.5 x 2^(52 + p) to a smaller double rounds it to a multiple of 2^p, and leaves that
 * multiple in the low bits of the result: one addition cuts one digit. */
#ifndef GLC_CORE_EXACT_DIGITS_H
#define GLC_CORE_EXACT_DIGITS_H

#include "library/core/exact/exact.h"
#include "library/core/rows.h"

enum { GLC_MAX_DIGITS = 12 }; /* the rule's whole range, squared, for 2^40 rows */

typedef struct glc_digits {
    size_t count;
    int exponent[GLC_MAX_DIGITS];  /* of each digit's place, highest first */
    double place[GLC_MAX_DIGITS];  /* 2^exponent */
    double cutter[GLC_MAX_DIGITS]; /* 1.5 x 2^(52 + exponent) */
} glc_digits;

/* Sums lie in groups of four: counter [group][digit][lane] belongs to sum 4 x group + lane. */
typedef double glc_double4 GLC_VECTOR(32);
typedef uint64_t glc_counter4 GLC_UNALIGNED_VECTOR(32, 8);

/* The fewest digits that sum n terms of this range. */
glc_digits glc_digits_for(glc_range terms, size_t n);

/* The counters that `sums` sums take. */
static inline size_t glc_digits_counters(const glc_digits *digits, size_t sums) {
    return glc_div_up(sums, 4) * digits->count * 4;
}

/* Four floats as doubles. Where only `available` < 4 are left, a 1 follows them, then zeros.
 * It is always inlined, since a caller compiled for AVX2 would expect the result elsewhere. */
GLC_INLINE glc_double4 glc_digits_load(const float *x, size_t available) {
    switch (available) {
    case 0: return (glc_double4){1, 0, 0, 0};
    case 1: return (glc_double4){x[0], 1, 0, 0};
    case 2: return (glc_double4){x[0], x[1], 1, 0};
    case 3: return (glc_double4){x[0], x[1], x[2], 1};
    default: return (glc_double4){x[0], x[1], x[2], x[3]};
    }
}

/* Adds four terms to one group of `count` digits. */
static inline void glc_digits_cut(const double *cutters, size_t count, uint64_t *group,
                                  glc_double4 terms) {
    for (size_t i = 0; i < count; i++) {
        const double c = cutters[i];
        const glc_double4 cutter = {c, c, c, c};
        const glc_double4 rounded = terms + cutter;
        ((glc_counter4 *)group)[i] += (glc_counter4)rounded - (glc_counter4)cutter;
        terms -= rounded - cutter;
    }
}

GLC_INLINE void glc_digits_cut_row(const double *cutters, size_t count, uint64_t *counters,
                                   const float *x, size_t d, double weight) {
    size_t j = 0;
    for (; j + 4 <= d; j += 4, counters += count * 4)
        glc_digits_cut(cutters, count, counters, glc_digits_load(x + j, 4) * weight);
    glc_digits_cut(cutters, count, counters, glc_digits_load(x + j, d - j) * weight);
}

/* Adds weight x (x[0], ..., x[d - 1], 1) to d + 1 sums. A negative weight removes the row. */
static inline void glc_digits_add_row(const glc_digits *digits, uint64_t *counters, const float *x,
                                      size_t d, double weight) {
    if (digits->count == 2) { /* as for most data; the cutters then stay in registers */
        const double cutters[] = {digits->cutter[0], digits->cutter[1]};
        glc_digits_cut_row(cutters, 2, counters, x, d, weight);
    } else {
        glc_digits_cut_row(digits->cutter, digits->count, counters, x, d, weight);
    }
}

/* Adds one term to sum number `index`. */
static inline void glc_digits_add_term(const glc_digits *digits, uint64_t *counters, size_t index,
                                       double term) {
    const size_t count = digits->count;
    for (size_t i = 0; i < count; i++) {
        const union {
            double value;
            uint64_t bits;
        } cutter = {digits->cutter[i]}, rounded = {term + cutter.value};
        counters[(index / 4 * count + i) * 4 + index % 4] += rounded.bits - cutter.bits;
        term -= rounded.value - cutter.value;
    }
}

/* glc_digits_add_row() for a sparse row: it touches only the sums of its non-zeros and of its
 * weight. */
void glc_digits_add_entries(const glc_digits *digits, uint64_t *counters, const glc_entries *row,
                            size_t d, double weight);

/* The value of sum number `index`. */
glc_exact glc_digits_value(const glc_digits *digits, const uint64_t *counters, size_t index);

/* The d means of sums made by glc_digits_add_row(), as glc_exact_mean() rounds them.
 * False, with nothing written, when the weight is zero. */
bool glc_digits_means(const glc_digits *digits, const uint64_t *counters, size_t d, float *means);

#endif
