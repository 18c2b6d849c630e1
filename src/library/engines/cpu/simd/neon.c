/* NEON, which every 64-bit Arm processor has. Only the filter may fuse a multiply and an add. */
#include "library/engines/shared/kernels.h"

#ifdef GLC_HAVE_NEON_KERNELS

#include <arm_neon.h>
#include <math.h>
#include <string.h>

enum { LANES = 4, CENTERS = 4, BYTE_ROWS = 8 };
typedef float32x4_t floats;
typedef int32x4_t ints;

static inline floats broadcast(float value) {
    return vdupq_n_f32(value);
}

static inline void keep_less(floats *least, ints *label, floats dist2, int32_t center) {
    *label = vbslq_s32(vcltq_f32(dist2, *least), vdupq_n_s32(center), *label);
    *least = vminq_f32(dist2, *least);
}

static inline floats multiply_add(floats a, floats b, floats c) {
    return vfmaq_f32(c, a, b);
}

static inline floats lesser(floats a, floats b) {
    return vminq_f32(a, b);
}

static inline floats greater(floats a, floats b) {
    return vmaxq_f32(a, b);
}

static inline uint64_t less_bits(const float *a, const float *b) {
    const uint32x4_t bits = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcltq_f32(vld1q_f32(a), vld1q_f32(b)), bits));
}

/* Writes out[j x pitch + i] = rows[i][column + j] for eight rows and four columns. */
static inline void transpose_4_columns(const float *const *rows, size_t column, float *out,
                                       size_t pitch) {
    for (size_t first = 0; first < 8; first += LANES) {
        floats r[4];
        for (size_t i = 0; i < 4; i++) r[i] = vld1q_f32(rows[first + i] + column);
        const float32x4x2_t even = vzipq_f32(r[0], r[2]);
        const float32x4x2_t odd = vzipq_f32(r[1], r[3]);
        for (size_t half = 0; half < 2; half++) {
            const float32x4x2_t columns = vzipq_f32(even.val[half], odd.val[half]);
            vst1q_f32(out + 2 * half * pitch + first, columns.val[0]);
            vst1q_f32(out + (2 * half + 1) * pitch + first, columns.val[1]);
        }
    }
}

static inline float least_lane(floats v) {
    return vminvq_f32(v);
}

#define BYTE_TARGET

enum { BYTE_RANGE = 127 };

/* Even and odd bytes are widened to 16 bits, which hold one product. */
static inline ints add_byte_products(ints sum, ints row, ints centers) {
    const uint16x8_t x = vreinterpretq_u16_s32(row);
    const int16x8_t c = vreinterpretq_s16_s32(centers);
    const int16x8_t even = vreinterpretq_s16_u16(vandq_u16(x, vdupq_n_u16(255)));
    const int16x8_t odd = vreinterpretq_s16_u16(vshrq_n_u16(x, 8));
    sum = vpadalq_s16(sum, vmulq_s16(even, vshrq_n_s16(vshlq_n_s16(c, 8), 8)));
    return vpadalq_s16(sum, vmulq_s16(odd, vshrq_n_s16(c, 8)));
}

#include "library/engines/cpu/simd/strip.inc"

const glc_kernels glc_kernels_neon = KERNELS("NEON", quantize, score_bytes);

#endif
