/* The rule: the one float32 computation of distance that every engine reproduces.
 *
 *     a = (0, 0, 0, 0)
 *     for each group of four dimensions, in order:   a = a + term(x, c)             (never fused)
 *     distance = finish((a.x + a.y) + (a.z + a.w))
 *
 *     metric       term                finish(s)
 *     Euclidean    (x - c) * (x - c)   s, the squared distance
 *     cosine       x * c               max(0, 1 - s), for rows and centers of length 1
 *     Pearson      as cosine; the rows were centered
 *     Manhattan    |x - c|             s
 *     Chebyshev    |x - c|             s, with max in the place of every +
 *
 * Engines call the result dist2 under all; glc_metric_is_squared() tells where it is a square.
 * RMSD is no sum of terms: rmsd.h defines it, and only the host computes it.
 * Under cosine, rounding can leave a row slightly apart from itself.
 * The four lanes are an RGBA texel. shaders/common/rule.glsl is this file's twin. */
#ifndef GLC_CORE_DISTANCE_RULE_H
#define GLC_CORE_DISTANCE_RULE_H

#include "library/core/distance/metric.h"
#include "library/core/distance/range.h"
#include "library/core/distance/rmsd.h"
#include "library/os/compiler.h"

#include <float.h>
#include <math.h>
#include <stddef.h>

#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "float arithmetic must round to float32 at every step; on 32-bit x86 use -msse2 -mfpmath=sse"
#endif

typedef float glc_float4 GLC_UNALIGNED_VECTOR(16, 4);

/* Macros, so that they serve vectors of any width. Zeros of padding give zero. */
#define GLC_BITS_OF(v) ((GLC_TYPEOF((v) < 0))(v))
#define GLC_RULE_TERM(metric, x, c)                                                                \
    (glc_metric_is_angular(metric) ? (x) * (c)                                                     \
     : (metric) == GLC_METRIC_EUCLIDEAN                                                            \
         ? ((x) - (c)) * ((x) - (c))                                                               \
         : (GLC_TYPEOF((x) - (c)))(GLC_BITS_OF((x) - (c)) & INT32_MAX))

static inline float glc_rule_join(glc_metric metric, float a, float b) {
    if (metric != GLC_METRIC_CHEBYSHEV) return a + b;
    return a > b ? a : b;
}

static inline glc_float4 glc_rule_add(glc_metric metric, glc_float4 a, glc_float4 x, glc_float4 c) {
    const glc_float4 term = GLC_RULE_TERM(metric, x, c);
    if (metric != GLC_METRIC_CHEBYSHEV) return a + term;
    return (glc_float4)((GLC_BITS_OF(a) & (a > term)) | (GLC_BITS_OF(term) & ~(a > term)));
}

static inline float glc_rule_finish(glc_metric metric, float sum) {
    if (!glc_metric_is_angular(metric)) return sum;
    return sum < 1 ? 1 - sum : 0;
}

/* The distance that scores speak of, from the rule's result. */
static inline double glc_rule_length(glc_metric metric, double dist2) {
    return glc_metric_is_squared(metric) ? sqrt(dist2) : dist2;
}

/* The distance, from the sum `a` over all whole groups. */
static inline float glc_rule_end(glc_metric metric, glc_float4 a, const float *x, const float *c,
                                 size_t d) {
    const size_t j = d / 4 * 4;
    if (j < d) {
        const glc_float4 last_x = {x[j], j + 1 < d ? x[j + 1] : 0, j + 2 < d ? x[j + 2] : 0, 0};
        const glc_float4 last_c = {c[j], j + 1 < d ? c[j + 1] : 0, j + 2 < d ? c[j + 2] : 0, 0};
        a = glc_rule_add(metric, a, last_x, last_c);
    }
    const float xy = glc_rule_join(metric, a[0], a[1]);
    const float zw = glc_rule_join(metric, a[2], a[3]);
    return glc_rule_finish(metric, glc_rule_join(metric, xy, zw));
}

static inline float glc_distance(glc_metric metric, const float *x, const float *c, size_t d) {
    if (metric == GLC_METRIC_RMSD) return glc_msd(x, c, d);
    glc_float4 a = {0, 0, 0, 0};
    for (size_t j = 0; j + 4 <= d; j += 4)
        a = glc_rule_add(metric, a, *(const glc_float4 *)(x + j), *(const glc_float4 *)(c + j));
    return glc_rule_end(metric, a, x, c, d);
}

static inline float glc_dist2(const float *x, const float *c, size_t d) {
    return glc_distance(GLC_METRIC_EUCLIDEAN, x, c, d);
}

/* A zero of x leaves its lane as it was, so the non-zeros alone give the dense row's bits. */
static inline float glc_sparse_cosine(const float *values, const uint32_t *columns, size_t count,
                                      const float *c) {
    float a[4] = {0, 0, 0, 0};
    for (size_t e = 0; e < count; e++) a[columns[e] % 4] += values[e] * c[columns[e]];
    return glc_rule_finish(GLC_METRIC_COSINE, (a[0] + a[1]) + (a[2] + a[3]));
}

#endif
