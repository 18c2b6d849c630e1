// fuzzy_measure.comp: the squared distances of a batch of rows.
// Work:    an invocation for each row and cluster.
// Out:     dist2, in the shares' place.
// Example: ROW_VEC4S=3 SHAPED=0
// Example: ROW_VEC4S=2 SHAPED=1
#include "compute/fuzzy_batch.glsl"
#include "common/fuzzy.glsl"

layout(local_size_x = 256) in;

void main() {
    int row = int(gl_GlobalInvocationID.x), cluster = int(gl_WorkGroupID.y);
    if (row < u_rows) shares[cluster * u_rows + row] = fuzzy_dist2(cluster, row);
}
