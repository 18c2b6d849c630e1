/* Four-wide SIMD, as the Pentium 4 of the 2007 paper had it. Every x86-64 processor has SSE2. */
#include "library/engines/shared/kernels.h"

#include <emmintrin.h>
#include <math.h>
#include <string.h>

enum { LANES = 4, CENTERS = 3, BYTE_ROWS = 4 };
typedef __m128 floats;
typedef __m128i ints;

static inline floats broadcast(float value) {
    return _mm_set1_ps(value);
}

static inline void keep_less(floats *least, ints *label, floats dist2, int32_t center) {
    const ints less = _mm_castps_si128(_mm_cmplt_ps(dist2, *least));
    *label =
        _mm_or_si128(_mm_andnot_si128(less, *label), _mm_and_si128(less, _mm_set1_epi32(center)));
    *least = _mm_min_ps(dist2, *least);
}

static inline floats multiply_add(floats a, floats b, floats c) {
    return a * b + c;
}

static inline floats lesser(floats a, floats b) {
    return _mm_min_ps(a, b);
}

static inline floats greater(floats a, floats b) {
    return _mm_max_ps(a, b);
}

static inline uint64_t less_bits(const float *a, const float *b) {
    return (uint64_t)_mm_movemask_ps(_mm_cmplt_ps(_mm_loadu_ps(a), _mm_loadu_ps(b)));
}

/* Writes out[j x pitch + i] = rows[i][column + j] for eight rows and four columns. */
static inline void transpose_4_columns(const float *const *rows, size_t column, float *out,
                                       size_t pitch) {
    for (size_t first = 0; first < 8; first += LANES) {
        floats r[4];
        for (size_t i = 0; i < 4; i++) r[i] = _mm_loadu_ps(rows[first + i] + column);
        _MM_TRANSPOSE4_PS(r[0], r[1], r[2], r[3]);
        for (size_t j = 0; j < 4; j++) _mm_store_ps(out + j * pitch + first, r[j]);
    }
}

static inline float least_lane(floats v) {
    v = _mm_min_ps(v, _mm_movehl_ps(v, v));
    return _mm_cvtss_f32(_mm_min_ss(v, _mm_shuffle_ps(v, v, 1)));
}

#define BYTE_TARGET

enum { BYTE_RANGE = 127 };

/* Even and odd bytes are widened to 16 bits, since products of bytes would saturate in pairs. */
static inline ints add_byte_products(ints sum, ints row, ints centers) {
    const ints even = _mm_madd_epi16(_mm_and_si128(row, _mm_set1_epi16(255)),
                                     _mm_srai_epi16(_mm_slli_epi16(centers, 8), 8));
    const ints odd = _mm_madd_epi16(_mm_srli_epi16(row, 8), _mm_srai_epi16(centers, 8));
    return _mm_add_epi32(sum, _mm_add_epi32(even, odd));
}

#include "library/engines/cpu/simd/strip.inc"

const glc_kernels glc_kernels_sse = KERNELS("SSE", quantize, score_bytes);
