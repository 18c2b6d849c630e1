/* The rule: the one float32 computation of squared distance that every engine reproduces.
 *
 *     a = (0, 0, 0, 0)
 *     for each group of four dimensions, in order:   e = x - c;   a = a + e * e     (never fused)
 *     dist2 = (a.x + a.y) + (a.z + a.w)
 *
 * The four lanes are an RGBA texel. shaders/common/rule.glsl is this file's twin. */
#ifndef GLC_CORE_RULE_H
#define GLC_CORE_RULE_H

#include <float.h>
#include <math.h>
#include <stddef.h>

#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "float arithmetic must round to float32 at every step; on 32-bit x86 use -msse2 -mfpmath=sse"
#endif

/* Coordinates, centers and weights are zero or in this range, so the rule meets neither a
 * subnormal, on which drivers differ, nor an overflow. */
#define GLC_TINY 0x1p-40F
#define GLC_HUGE 0x1p52F

static inline float glc_flush(float value) {
    return fabsf(value) < GLC_TINY ? 0.0F : value;
}

/* For a mean in double, which rounding may have taken just past the range. */
static inline float glc_working_float(double value) {
    const float rounded = (float)value;
    const float capped = rounded < GLC_HUGE ? rounded : GLC_HUGE;
    return glc_flush(capped > -GLC_HUGE ? capped : -GLC_HUGE);
}

typedef float glc_float4 __attribute__((vector_size(16), aligned(4), may_alias));

static inline float glc_dist2(const float *x, const float *c, size_t d) {
    glc_float4 a = {0, 0, 0, 0};
    size_t j = 0;
    for (; j + 4 <= d; j += 4) {
        const glc_float4 e = *(const glc_float4 *)(x + j) - *(const glc_float4 *)(c + j);
        a += e * e;
    }
    if (j < d) {
        const glc_float4 e = {x[j] - c[j], j + 1 < d ? x[j + 1] - c[j + 1] : 0,
                              j + 2 < d ? x[j + 2] - c[j + 2] : 0, 0};
        a += e * e;
    }
    return (a[0] + a[1]) + (a[2] + a[3]);
}

#endif
