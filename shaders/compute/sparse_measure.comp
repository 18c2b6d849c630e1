// sparse_measure.comp: each sparse row's distance to each center of a panel, for seeding and scores.
// Work:    an invocation for each row and center.
// Out:     dist2 [center][row].
// Example: METRIC=1
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/sparse.glsl"

layout(local_size_x = 256) in;

BUFFER(BIND_DIST2) writeonly buffer Dist2 { float dist2[]; };

void main() {
    int row = int(gl_GlobalInvocationID.x) / u_width;
    int center = int(gl_GlobalInvocationID.x) % u_width;
    if (row < u_rows && center < u_page.y) dist2[center * u_rows + row] = sparse_dist2(row, center);
}
