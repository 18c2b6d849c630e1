// fuzzy_divide.frag: pass 6, the means, which are read back with their denominators.
// In:      u_input, numerators [cluster][term]; u_second_input, denominators [cluster].
// Example: ROW_VEC4S=1
#include "raster/fuzzy_batch.glsl"

uniform int u_terms;

void main() {
    int at = own_index();
    if (at >= u_entries) discard;
    float share = entry(u_second_input, at / u_terms).x;
    result = share > 1.0e-37 ? entry(u_input, at) / share : vec4(0.0);
}
