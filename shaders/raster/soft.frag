// soft.frag: one pass of common/soft.glsl, with a fragment for each element of its array.
// Draw:    one quad over the array's lines, into its float texture. No depth, stencil or blending.
// In:      the other arrays, LINE elements to a line; u_points is [group][row].
// Example: PASS=0 FUZZY=0 GROUPS=2 FORM=1 LINE=1024 SPAN=64 FOLD=64
// Example: PASS=1 FUZZY=1 GROUPS=2 FORM=2 LINE=1024 SPAN=64 FOLD=64
// Example: PASS=3 FUZZY=1 GROUPS=1 FORM=0 LINE=1024 SPAN=64 FOLD=64
// Example: PASS=4 FUZZY=0 GROUPS=2 FORM=2 LINE=1024 SPAN=64 FOLD=64
uniform sampler2D u_whitened, u_costs, u_normalizers, u_shares, u_moments;
uniform sampler2D u_points, u_weights, u_components;

layout(location = 0) out vec4 filled;

vec4 fetch(sampler2D array, int i) {
    return texelFetch(array, ivec2(uint(i) % uint(LINE), uint(i) / uint(LINE)), 0);
}

#define WHITENED(i) fetch(u_whitened, i)
#define COSTS(i) fetch(u_costs, i).x
#define NORMALIZERS(i) fetch(u_normalizers, i)
#define SHARES(i) fetch(u_shares, i).x
#define MOMENTS(i) fetch(u_moments, i)
#define COMPONENTS(i) fetch(u_components, i)
#define WEIGHT(row) fetch(u_weights, row).x
#define POINT(row, group) fetch(u_points, group * u_rows + row)

#include "common/soft.glsl"

void main() {
    int i = int(gl_FragCoord.y) * LINE + int(gl_FragCoord.x);
    filled = vec4(element(min(i, u_elements - 1)));
}
