#include "engine/cpu/kernels.h"
#include "engine/cpu/transpose_avx.h"

#include <math.h>
#include <string.h>

enum { LANES = 8 };
typedef __m256 floats;
typedef __m256i ints;

static inline floats broadcast(float value) {
    return _mm256_set1_ps(value);
}

/* The rule has two additions to each multiplication, and AMD's adders are separate from its
 * multipliers. So every other x - c goes to a multiplier, as x - 1 x c, which rounds the same. */
static inline floats subtract(floats x, floats c, size_t vector) {
    if (vector % 2 == 0) return x - c;
    floats one = broadcast(1);
    __asm__("" : "+x"(one)); /* or the compiler turns it back */
    return _mm256_fnmadd_ps(one, c, x);
}

/* Distances are never negative, so they order like their bits, and the integer units can help. */
static inline void keep_less(floats *least, ints *label, floats dist2, int32_t center) {
    const ints before = _mm256_castps_si256(*least);
    const ints offered = _mm256_castps_si256(dist2);
    const ints less = _mm256_cmpgt_epi32(before, offered);
    *label = _mm256_max_epi32(*label, _mm256_and_si256(less, _mm256_set1_epi32(center)));
    *least = _mm256_castsi256_ps(_mm256_min_epi32(before, offered));
}

#include "engine/cpu/strip.inc"

const glc_kernels glc_kernels_avx2 = {"AVX2", LANES, nearest, distances, glc_digits_add_row};
