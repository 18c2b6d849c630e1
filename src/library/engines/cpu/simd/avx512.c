#include "library/engines/cpu/simd/transpose_avx.h"
#include "library/engines/shared/kernels.h"

#include <math.h>
#include <string.h>

enum { LANES = 16, CENTERS = 4 };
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

#include "library/engines/cpu/simd/strip.inc"

const glc_kernels glc_kernels_avx512 = {"AVX-512", LANES,     nearest,           distances,
                                        score,     list_less, glc_digits_add_row};
