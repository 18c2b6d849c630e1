// fuzzy_share.comp: turns a batch's squared distances into shares, weight x membership^m.
// Work:    an invocation for each row, which goes over the clusters three times.
// Example: ROW_VEC4S=1 SHAPED=0 WEIGHTED=1
#include "compute/fuzzy_batch.glsl"
#include "common/fuzzy.glsl"

layout(local_size_x = 256) in;

layout(std430, binding = 1) restrict readonly buffer Weights { float weights[]; };
layout(location = 2) uniform int u_clusters;
layout(location = 3) uniform vec2 u_exponents; // 1 / (m - 1), and m
layout(location = 4) uniform float u_weight_scale;

void main() {
    int row = int(gl_GlobalInvocationID.x), end = u_clusters * u_rows;
    if (row >= u_rows) return;
    float least = shares[row], total = 0.0;
    for (int at = row; at < end; at += u_rows) least = min(least, shares[at]);
    for (int at = row; at < end; at += u_rows) total += ratio_power(least, shares[at], u_exponents.x);

    float scale = u_weight_scale * pow(total, -u_exponents.y);
#if WEIGHTED
    scale *= weights[u_first_row + row];
#endif
    for (int at = row; at < end; at += u_rows)
        shares[at] = scale * ratio_power(least, shares[at], u_exponents.x + 1.0);
}
