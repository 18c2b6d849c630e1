/* The transposition that the AVX2 and AVX-512 kernels share. */
#ifndef GLC_ENGINES_CPU_SIMD_TRANSPOSE_AVX_H
#define GLC_ENGINES_CPU_SIMD_TRANSPOSE_AVX_H

#include <immintrin.h>
#include <stddef.h>

/* Writes out[j x pitch + i] = rows[i][column + j] for eight rows and four columns. */
static inline void transpose_4_columns(const float *const *rows, size_t column, float *out,
                                       size_t pitch) {
    __m256 r[4];
    for (size_t i = 0; i < 4; i++)
        r[i] = _mm256_loadu2_m128(rows[i + 4] + column, rows[i] + column);
    const __m256 low01 = _mm256_unpacklo_ps(r[0], r[1]);
    const __m256 low23 = _mm256_unpacklo_ps(r[2], r[3]);
    const __m256 high01 = _mm256_unpackhi_ps(r[0], r[1]);
    const __m256 high23 = _mm256_unpackhi_ps(r[2], r[3]);
    _mm256_store_ps(out, _mm256_shuffle_ps(low01, low23, 0x44));
    _mm256_store_ps(out + pitch, _mm256_shuffle_ps(low01, low23, 0xEE));
    _mm256_store_ps(out + 2 * pitch, _mm256_shuffle_ps(high01, high23, 0x44));
    _mm256_store_ps(out + 3 * pitch, _mm256_shuffle_ps(high01, high23, 0xEE));
}

#endif
