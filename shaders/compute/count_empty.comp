// count_empty.comp: counts the clusters whose weight is zero.
// Work:    an invocation for each cluster.
// Out:     counters.empty.
// Example: COLUMNS=7 SUM_WORDS=3
#include "compute/interface.glsl"

layout(local_size_x = 256) in;

BUFFER(BIND_SUMS) readonly buffer Sums { uint sums[]; };
BUFFER(BIND_COUNTERS) buffer CounterBuffer { Counters counters; };
layout(location = AT_PAGE) uniform ivec2 u_page;

void main() {
    int cluster = int(gl_GlobalInvocationID.x);
    if (cluster >= u_page.y) return;
    uint bits = 0u;
    for (int w = 0; w < SUM_WORDS; w++) bits |= sums[(cluster * (COLUMNS + 1) + COLUMNS) * SUM_WORDS + w];
    if (bits == 0u) atomicAdd(counters.empty, 1u);
}
