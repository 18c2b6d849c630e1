#include "library/engines/cpu/simd/transpose_avx.h"
#include "library/engines/shared/kernels.h"

#include <math.h>
#include <string.h>

enum { LANES = 16, CENTERS = 4, BYTE_ROWS = 8 };
typedef __m512 floats;
typedef __m512i ints;

static inline floats broadcast(float value) {
    return _mm512_set1_ps(value);
}

static inline void keep_less(floats *least, ints *label, floats dist2, int32_t center) {
    const __mmask16 less = _mm512_cmp_ps_mask(dist2, *least, _CMP_LT_OQ);
    *label = _mm512_mask_set1_epi32(*label, less, center);
    *least = _mm512_min_ps(*least, dist2);
}

static inline floats multiply_add(floats a, floats b, floats c) {
    return _mm512_fmadd_ps(a, b, c);
}

static inline floats lesser(floats a, floats b) {
    return _mm512_min_ps(a, b);
}

static inline floats greater(floats a, floats b) {
    return _mm512_max_ps(a, b);
}

static inline uint64_t less_bits(const float *a, const float *b) {
    return _mm512_cmp_ps_mask(_mm512_loadu_ps(a), _mm512_loadu_ps(b), _CMP_LT_OQ);
}

static inline float least_lane(floats v) {
    return _mm512_reduce_min_ps(v);
}

#define BYTE_TARGET GLC_TARGET("avx512vnni")

enum { BYTE_RANGE = 127 };

BYTE_TARGET static inline ints add_byte_products(ints sum, ints row, ints centers) {
    return _mm512_dpbusd_epi32(sum, row, centers);
}

#include "library/engines/cpu/simd/strip.inc"

/* The first processors with AVX-512 lack VNNI, its dot products of bytes. */
static glc_quantized quantize_by_avx2(const float *x, const float *origin, size_t d,
                                      uint8_t *bytes) {
    return glc_kernels_avx2.quantize(x, origin, d, bytes);
}

static void score_bytes_by_avx2(const glc_byte_tile *tile, size_t first, uint16_t *list,
                                size_t listed, float *least) {
    glc_kernels_avx2.score_bytes(tile, first, list, listed, least);
}

const glc_kernels glc_kernels_avx512 = KERNELS("AVX-512", quantize_by_avx2, score_bytes_by_avx2);
const glc_kernels glc_kernels_avx512_vnni = KERNELS("AVX-512", quantize, score_bytes);
