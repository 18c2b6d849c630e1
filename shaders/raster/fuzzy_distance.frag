// fuzzy_distance.frag: pass 1 of Anderson, Luke and Keller's six.
// Out:     dist2 [cluster][row].
// Example: ROW_VEC4S=2 SHAPED=1
#include "raster/fuzzy_batch.glsl"
#include "common/fuzzy.glsl"

void main() {
    int at = own_index();
    if (at >= u_entries) discard;
    result = vec4(fuzzy_dist2(at / u_rows, at % u_rows));
}
