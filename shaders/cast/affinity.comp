// affinity.comp: a row joins or leaves CAST's open cluster, and every affinity follows.
//          Lin and Lin 2011; src/library/methods/cast/affinity.h defines the keys.
// Work:    a workgroup takes TURNS x 256 rows. The centers are the moving row's chunk.
// Out:     keys, as two words each, and for each workgroup its least and its greatest.
// Example: ROW_VEC4S=4 TURN=2 METRIC=4
// Example: ROW_VEC4S=20 TURN=1 METRIC=0
#include "common/rule.glsl"
#include "common/root.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"

#define WORKGROUP 256
layout(local_size_x = WORKGROUP) in;

const int MOVE_OPEN = 0, MOVE_REMOVE = 2;
const uint BAND_CLOSED = 1u << 28, BAND_MEMBER = 1u << 29;  // in the high word

BUFFER(BIND_SUMS) buffer Keys { uvec2 keys[]; };
BUFFER(BIND_LISTS) writeonly buffer Extremes { uvec4 extremes[]; };
layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_CHOICE) uniform int u_move;
layout(location = AT_PAGE) uniform ivec2 u_moving;   // its place in its chunk, and in this or -1
layout(location = AT_SUM_LOW) uniform vec2 u_scale;  // steps in a unit, and the longest distance

// A key and its row. The greatest key is the least of the inverted ones.
shared uvec3 nearest[WORKGROUP], farthest[WORKGROUP];

uvec3 lesser(uvec3 a, uvec3 b) {
    return (a.y != b.y ? a.y < b.y : a.x != b.x ? a.x < b.x : a.z < b.z) ? a : b;
}

uint steps_to(int row) {
    float apart = row_dist2(row, u_moving.x);
#if METRIC == EUCLIDEAN
    apart = exact_sqrt(apart);
#endif
    return row == u_moving.y ? 0u : uint(min(apart, u_scale.y) * u_scale.x);
}

uvec2 updated(int row) {
    uvec2 key = keys[row];
    uint steps = steps_to(row), band = row == u_moving.y ? BAND_MEMBER : 0u;
    if (u_move == MOVE_OPEN) key = uvec2(0u, key.y < BAND_CLOSED ? 0u : BAND_CLOSED);
    if (u_move == MOVE_REMOVE) return uvec2(key.x - steps, key.y - band - uint(key.x < steps));
    return uvec2(key.x + steps, key.y + band + uint(key.x + steps < steps));
}

void main() {
    int me = int(gl_LocalInvocationID.x);
    int first = int(gl_WorkGroupID.x) * TURNS * WORKGROUP + me;
    uvec3 least = uvec3(~0u), greatest = uvec3(~0u);
#define UPDATE(t) if (first + t * WORKGROUP < u_rows) {     \
        int row = first + t * WORKGROUP;                    \
        uvec2 key = updated(row);                           \
        keys[row] = key;                                    \
        least = lesser(least, uvec3(key, row));             \
        greatest = lesser(greatest, uvec3(~key, row));      \
    }
    EACH_TURN(UPDATE)

    // Four become one in each round.
    for (int width = WORKGROUP / 4; width > 0; width /= 4) {
        if (me >= width && me < 4 * width) nearest[me] = least, farthest[me] = greatest;
        barrier();  // the upper three quarters are written before the first reads them
#define TAKE(i)                                             \
        least = lesser(least, nearest[me + i * width]);     \
        greatest = lesser(greatest, farthest[me + i * width]);
        if (me < width) { TAKE(1) TAKE(2) TAKE(3) }
    }
    if (me == 0) {
        extremes[2u * gl_WorkGroupID.x] = uvec4(least, 0u);
        extremes[2u * gl_WorkGroupID.x + 1u] = uvec4(greatest, 0u);
    }
}
