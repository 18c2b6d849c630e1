// rule.glsl: squared distance, bit for bit as src/core/rule.h computes it.
// `precise` forbids fusing and reordering. It does not reach into called functions, so each of
// these declares its own.

// The first four dimensions: 0 + e * e is e * e.
vec4 rule_start(vec4 x, vec4 c) {
    precise vec4 e = x - c;
    precise vec4 sum = e * e;
    return sum;
}

// Four more dimensions.
vec4 rule_add(vec4 before, vec4 x, vec4 c) {
    precise vec4 e = x - c;
    precise vec4 sum = before + e * e;
    return sum;
}

float rule_total(vec4 sum) {
    precise float dist2 = (sum.x + sum.y) + (sum.z + sum.w);
    return dist2;
}
