// seed_take.comp: lowers each row's D, its dist2 to the nearest seed, for one new seed.
// Work:    an invocation for each row.
// Out:     least.
// Example: ROW_VEC4S=2
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"

layout(local_size_x = 256) in;

BUFFER(BIND_DIST2) buffer Dist2 { float least[]; };
layout(location = AT_ROWS) uniform int u_rows;

void main() {
    int row = int(gl_GlobalInvocationID.x);
    if (row < u_rows) least[row] = min(least[row], row_dist2(row, 0));
}
