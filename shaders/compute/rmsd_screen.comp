// rmsd_screen.comp: finds the conformations that no rotation brings nearer to a center than their
//          bound, a mean squared deviation. src/library/core/distance/rmsd.c has the mathematics, and decides the rest.
// Work:    an invocation for each row, four atoms at a time. Nothing here need be `precise`.
// Out:     bounds, cleared for those rows.
// Limits:  with G = |x|^2 + |c|^2 and u = 2^-24, the sums in any order move the overlap and its bound
//          by less than 2 (ATOMS + 4) u G, and the elimination by less than 200 u G.
// Example: ROW_VEC4S=4 ATOMS=5
#include "compute/interface.glsl"

layout(local_size_x = 64) in;

BUFFER(BIND_POINTS) readonly buffer Points { vec4 points[]; };
BUFFER(BIND_CENTERS) readonly buffer Centers { vec4 center[]; };
BUFFER(BIND_DIST2) buffer Bounds { float bounds[]; };
layout(location = AT_ROWS) uniform int u_rows;

const float SLACK = float(4 * ATOMS + 256) / 16777216.0;

// The twin of glc_overlap_is_below(): whether every pivot of bound I - K is positive.
bool overlap_is_below(mat3 m, float bound) {
    vec3 x = m[0], y = m[1], z = m[2];
    vec4 a = vec4(bound - x.x - y.y - z.z, z.y - y.z, x.z - z.x, y.x - x.y);
    vec3 b = vec3(bound - x.x + y.y + z.z, -x.y - y.x, -z.x - x.z);
    vec2 c = vec2(bound + x.x - y.y + z.z, -y.z - z.y);
    float last = bound + x.x + y.y - z.z;
    const float TINY = 1e-9;  // a smaller pivot proves nothing, and could overflow the next
    if (a.x < TINY) return false;
    b -= a.y / a.x * a.yzw;
    c -= a.z / a.x * a.zw;
    last -= a.w / a.x * a.w;
    if (b.x < TINY) return false;
    c -= b.y / b.x * b.yz;
    last -= b.z / b.x * b.z;
    return c.x >= TINY && last * c.x > c.y * c.y;
}

void main() {
    int row = int(gl_GlobalInvocationID.x);
    if (row >= u_rows) return;
    float bound = bounds[row];
    if (bound == 0.0) return;

    mat3 m = mat3(0.0);
    vec4 sum = vec4(0.0);
    for (int g = 0; g < ROW_VEC4S; g += 3) {
        vec4 x[3], c[3];
#define FETCH(i)                                                              \
        x[i] = g + i < ROW_VEC4S ? points[row * ROW_VEC4S + g + i] : vec4(0.0); \
        c[i] = g + i < ROW_VEC4S ? center[g + i] : vec4(0.0);
        FETCH(0) FETCH(1) FETCH(2)
        m += outerProduct(x[0].xyz, c[0].xyz);
        m += outerProduct(vec3(x[0].w, x[1].xy), vec3(c[0].w, c[1].xy));
        m += outerProduct(vec3(x[1].zw, x[2].x), vec3(c[1].zw, c[2].x));
        m += outerProduct(x[2].yzw, c[2].yzw);
        sum += x[0] * x[0] + c[0] * c[0] + x[1] * x[1] + c[1] * c[1] + x[2] * x[2] + c[2] * c[2];
    }
    float squares = sum.x + sum.y + sum.z + sum.w;
    if (squares == 0.0) return;
    // In units of G, all is near 1. An overlap is never negative, so a bound above G is always beaten.
    if (bound * float(ATOMS) > squares) return;
    if (overlap_is_below(m / squares, (1.0 - bound * float(ATOMS) / squares) / 2.0 - SLACK))
        bounds[row] = 0.0;
}
