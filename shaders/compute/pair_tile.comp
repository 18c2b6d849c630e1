// pair_tile.comp: a tile of the distance matrix, every row against a run of rows, by the rule.
// Work:    an invocation for 4 x 4 pairs, so that each value it reads serves four of them.
//          Neighbors take neighboring rows of the run, and so write side by side.
// Out:     dist2 [row][pitch]. Places beyond the run repeat its last row.
// Example: ROW_VEC4S=2
// Example: ROW_VEC4S=2 METRIC=1
#include "common/rule.glsl"
#include "compute/interface.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

BUFFER(BIND_POINTS) readonly buffer Points { vec4 points[]; };
BUFFER(BIND_CENTERS) readonly buffer Run { vec4 run[]; };
BUFFER(BIND_DIST2) writeonly buffer Tile { vec4 dist2[]; };
layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_PAGE) uniform ivec2 u_run;  // the pitch, and the rows in the run

#define FOUR(DO) DO(0) DO(1) DO(2) DO(3)

void main() {
    int row = 4 * int(gl_WorkGroupID.x * 16u + gl_LocalInvocationID.y);
    int place = 4 * int(gl_WorkGroupID.y * 16u + gl_LocalInvocationID.x);
    if (row >= u_rows || place >= u_run.y) return;
    ivec4 x_at = min(row + ivec4(0, 1, 2, 3), u_rows - 1) * ROW_VEC4S;
    ivec4 c_at = min(place + ivec4(0, 1, 2, 3), u_run.y - 1) * ROW_VEC4S;

    mat4 sums[4];  // [row][place] holds the rule's four lanes
#define CLEAR(i) sums[i] = mat4(0.0);
    FOUR(CLEAR)
    for (int g = 0; g < ROW_VEC4S; g++) {
        vec4 x[4], c[4];
#define FETCH(i) x[i] = points[x_at[i] + g], c[i] = run[c_at[i] + g];
        FOUR(FETCH)
#define PAIR(i, j) rule_add(sums[i][j], x[i], c[j])
#define ADD(i) sums[i] = mat4(PAIR(i, 0), PAIR(i, 1), PAIR(i, 2), PAIR(i, 3));
        FOUR(ADD)
    }
#define TOTALS(s) vec4(rule_total(s[0]), rule_total(s[1]), rule_total(s[2]), rule_total(s[3]))
#define STORE(i) if (row + i < u_rows) dist2[(row + i) * (u_run.x / 4) + place / 4] = TOTALS(sums[i]);
    FOUR(STORE)
}
