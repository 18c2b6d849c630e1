// fuzzy_scale.frag: pass 2, first draw: what a row's memberships have in common. Finding it once
// spares each of them a loop over the clusters.
// In:      u_input, dist2 [cluster][row]; u_weights.
// Out:     [row]: the least dist2, and weight / (the sum of ratio^(1 / (m - 1)))^m.
// Example: ROW_VEC4S=2 SHAPED=1
#include "raster/fuzzy_batch.glsl"
#include "common/fuzzy.glsl"

uniform int u_clusters;
uniform vec2 u_exponents; // 1 / (m - 1), and m

void main() {
    int row = own_index(), end = u_clusters * u_rows;
    if (row >= u_entries) discard;
    float least = entry(u_input, row).x, total = 0.0;
    for (int at = row; at < end; at += u_rows) least = min(least, entry(u_input, at).x);
    for (int at = row; at < end; at += u_rows)
        total += ratio_power(least, entry(u_input, at).x, u_exponents.x);
    result = vec4(least, entry(u_weights, u_first_row + row).x * pow(total, -u_exponents.y), 0.0, 0.0);
}
