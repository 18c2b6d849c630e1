// fuzzy_sum.comp: each segment's sums of share x term, in a fixed order and without atomics.
// Work:    a workgroup for each segment (x), cluster (y) and vec4 of its means (z). One more along
//          z sums the shares themselves.
// Out:     sums [segment][cluster][term].
// Example: ROW_VEC4S=3 SHAPED=1 SEGMENT_ROWS=4096
#include "compute/fuzzy_batch.glsl"
#include "common/fuzzy.glsl"

#define WORKGROUP 64
layout(local_size_x = WORKGROUP) in;

layout(std430, binding = 4) restrict writeonly buffer Sums { vec4 sums[]; };

shared vec4 partial[WORKGROUP];

void main() {
    ivec3 group = ivec3(gl_WorkGroupID), groups = ivec3(gl_NumWorkGroups);
    int me = int(gl_LocalInvocationID.x), cluster = group.y, term = group.z;
    int first = group.x * SEGMENT_ROWS + me, end = min((group.x + 1) * SEGMENT_ROWS, u_rows);

    vec4 sum = vec4(0.0);
    if (term == groups.z - 1) {
        for (int row = first; row < end; row += WORKGROUP) sum.x += shares[cluster * u_rows + row];
    } else {
        for (int row = first; row < end; row += WORKGROUP)
            sum += fuzzy_term(cluster, row, term, shares[cluster * u_rows + row]);
    }
    partial[me] = sum;
    barrier(); // every partial sum is written before the first invocation reads it
    if (me != 0) return;
    for (int other = 1; other < WORKGROUP; other++) sum += partial[other];
    sums[(group.x * groups.y + cluster) * groups.z + term] = sum;
}
