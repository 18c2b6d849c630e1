#include "library/engines/cpu/simd/transpose_avx.h"
#include "library/engines/shared/kernels.h"

#include <math.h>
#include <string.h>

enum {
    LANES = 8,
    CENTERS = 3,
    BYTE_ROWS = 4
}; /* a fourth would spill sums from the 16 registers */
typedef __m256 floats;
typedef __m256i ints;

static inline floats broadcast(float value) {
    return _mm256_set1_ps(value);
}

/* Distances are never negative, so they order like their bits, and the integer units can help. */
static inline void keep_less(floats *least, ints *label, floats dist2, int32_t center) {
    const ints before = _mm256_castps_si256(*least);
    const ints offered = _mm256_castps_si256(dist2);
    const ints less = _mm256_cmpgt_epi32(before, offered);
    *label = _mm256_max_epi32(*label, _mm256_and_si256(less, _mm256_set1_epi32(center)));
    *least = _mm256_castsi256_ps(_mm256_min_epi32(before, offered));
}

static inline floats multiply_add(floats a, floats b, floats c) {
    return _mm256_fmadd_ps(a, b, c);
}

static inline floats lesser(floats a, floats b) {
    return _mm256_min_ps(a, b);
}

static inline floats greater(floats a, floats b) {
    return _mm256_max_ps(a, b);
}

static inline uint64_t less_bits(const float *a, const float *b) {
    return (uint64_t)_mm256_movemask_ps(
        _mm256_cmp_ps(_mm256_loadu_ps(a), _mm256_loadu_ps(b), _CMP_LT_OQ));
}

static inline float least_lane(floats v) {
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
}

#define BYTE_TARGET

/* Two products share 16 bits, which hold 2 x 77 x (128 + 77). */
enum { BYTE_RANGE = 77 };

static inline ints add_byte_products(ints sum, ints row, ints centers) {
    const ints pairs = _mm256_maddubs_epi16(row, centers);
    return _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

#include "library/engines/cpu/simd/strip.inc"

const glc_kernels glc_kernels_avx2 = KERNELS("AVX2", quantize, score_bytes);
