// mixture.frag: one pass of common/mixture.glsl, with a fragment for each element of its array.
// Draw:    one quad over the array's lines, into its RGBA32F texture. No depth, stencil or blending.
// In:      the other arrays, LINE elements to a line; u_points is [group][row].
// Example: PASS=0 FULL=1 LINE=1024 SPAN=64 FOLD=64
// Example: PASS=4 FULL=0 LINE=1024 SPAN=64 FOLD=64
uniform sampler2D u_white, u_densities, u_verdicts, u_shares, u_moments;
uniform sampler2D u_points, u_weights, u_gaussians;

layout(location = 0) out vec4 filled;

vec4 fetch(sampler2D array, int i) {
    return texelFetch(array, ivec2(uint(i) % uint(LINE), uint(i) / uint(LINE)), 0);
}

#define WHITE(i) fetch(u_white, i)
#define DENSITIES(i) fetch(u_densities, i)
#define VERDICTS(i) fetch(u_verdicts, i)
#define SHARES(i) fetch(u_shares, i)
#define MOMENTS(i) fetch(u_moments, i)
#define GAUSSIANS(i) fetch(u_gaussians, i)
#define WEIGHTS(i) fetch(u_weights, i)
#define POINT(row, group) fetch(u_points, group * u_rows + row)

#include "common/mixture.glsl"

void main() {
    int i = int(gl_FragCoord.y) * LINE + int(gl_FragCoord.x);
    filled = element(min(i, u_elements - 1));
}
