// rule.glsl: the distance, bit for bit as src/core/rule.h computes it. METRIC is a glc_metric.
// `precise` forbids fusing and reordering. It does not reach into called functions, so each of
// these declares its own.

#define EUCLIDEAN 0
#define COSINE 1
#ifndef METRIC
#define METRIC EUCLIDEAN
#endif

// The terms of four dimensions, which are also the sum of the first four.
vec4 rule_start(vec4 x, vec4 c) {
#if METRIC == COSINE
    precise vec4 term = x * c;
#else
    precise vec4 e = x - c;
    precise vec4 term = e * e;
#endif
    return term;
}

// Four more dimensions.
vec4 rule_add(vec4 before, vec4 x, vec4 c) {
#if METRIC == COSINE
    precise vec4 sum = before + x * c;
#else
    precise vec4 e = x - c;
    precise vec4 sum = before + e * e;
#endif
    return sum;
}

float rule_total(vec4 sum) {
    precise float dist2 = (sum.x + sum.y) + (sum.z + sum.w);
#if METRIC == COSINE
    dist2 = max(1.0 - dist2, 0.0);
#endif
    return dist2;
}
