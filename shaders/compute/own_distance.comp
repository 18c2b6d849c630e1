// own_distance.comp: each row's dist2 to the center of its label, for the inertia.
// Work:    an invocation for each row; those whose center is in another page do nothing.
// Out:     dist2.
// Example: ROW_VEC4S=2
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"

layout(local_size_x = 256) in;

BUFFER(BIND_LABELS) readonly buffer Labels { int labels[]; };
BUFFER(BIND_DIST2) writeonly buffer Dist2 { float dist2[]; };
layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_PAGE) uniform ivec2 u_page;

void main() {
    int row = int(gl_GlobalInvocationID.x);
    if (row >= u_rows) return;
    if (labels[row] < 0) dist2[row] = 0.0;
    int center = labels[row] - u_page.x;
    if (center >= 0 && center < u_page.y) dist2[row] = row_dist2(row, center);
}
