// radius_search.frag: which rows of two tiles of 128 are within a limit of each other, by the rule.
// Draw:    one quad for a batch: a line for each pair of tiles, and a fragment for each of its
//          16 x 16 patches of 8 x 8 rows.
// In:      u_rows (RGBA32F), row after row in lines of LINE texels; u_pairs (RG32I).
// Out:     RG32UI, the patch's 64 bits.
// State:   no depth or stencil buffer.
// Example: ROW_VEC4S=8 LINE=4096 ROW=8
#include "common/rule.glsl"

uniform sampler2D u_rows;
uniform isampler2D u_pairs;
uniform float u_limit;

layout(location = 0) out uvec2 near;

vec4 group_of(int row, int group) {
    uint at = uint(row * ROW_VEC4S + group);
    return texelFetch(u_rows, ivec2(at % uint(LINE), at / uint(LINE)), 0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 pair = texelFetch(u_pairs, ivec2(0, pixel.y), 0).xy;
    ivec2 corner = 128 * pair + 8 * ivec2(pixel.x / 16, pixel.x % 16);
    uvec2 bits = uvec2(0u);
    for (int column = 0; column < 8; column++) {
        vec4 sums[8];
#define BEGIN(i) sums[i] = vec4(0.0);
        EACH_ROW(BEGIN)
        for (int g = 0; g < ROW_VEC4S; g++) {
            vec4 b = group_of(corner.y + column, g);
#define ADD(i) sums[i] = rule_add(sums[i], group_of(corner.x + i, g), b);
            EACH_ROW(ADD)
        }
#define JUDGE(i) bits[i / 4] |= uint(rule_total(sums[i]) <= u_limit) << uint(i % 4 * 8 + column);
        EACH_ROW(JUDGE)
    }
    near = bits;
}
