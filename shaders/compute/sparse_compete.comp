// sparse_compete.comp: labels each sparse row with the nearest center so far, the lowest on ties.
// Work:    an invocation for each row and center of a panel. The first of a row's picks the winner.
// Out:     labels, and the winners' dist2 for the next panel.
// Example: METRIC=1
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/sparse.glsl"

#define WORKGROUP 256
layout(local_size_x = WORKGROUP) in;

BUFFER(BIND_LABELS) writeonly buffer Labels { int labels[]; };
BUFFER(BIND_DIST2) buffer Dist2 { float dist2[]; };

shared float measured[WORKGROUP];

void main() {
    int me = int(gl_LocalInvocationID.x);
    int row = int(gl_GlobalInvocationID.x) / u_width;
    int center = me % u_width;
    if (row < u_rows && center < u_page.y) measured[me] = sparse_dist2(row, center);
    barrier();
    if (row >= u_rows || center > 0) return;

    int best = 0;
    for (int c = 1; c < u_page.y; c++)
        if (measured[me + c] < measured[me + best]) best = c;
    if (u_page.x > 0 && dist2[row] <= measured[me + best]) return;
    dist2[row] = measured[me + best];
    labels[row] = u_page.x + best;
}
