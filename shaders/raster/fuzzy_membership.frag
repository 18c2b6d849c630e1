// fuzzy_membership.frag: pass 2, second draw.
// In:      u_input, dist2 [cluster][row]; u_second_input, from fuzzy_scale.frag.
// Out:     shares [cluster][row]: weight x membership^m.
// Example: ROW_VEC4S=2 SHAPED=1
#include "raster/fuzzy_batch.glsl"
#include "common/fuzzy.glsl"

uniform vec2 u_exponents; // 1 / (m - 1), and m

void main() {
    int at = own_index();
    if (at >= u_entries) discard;
    vec4 row = entry(u_second_input, at % u_rows);
    result = vec4(row.y * ratio_power(row.x, entry(u_input, at).x, u_exponents.x + 1.0));
}
