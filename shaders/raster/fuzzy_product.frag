// fuzzy_product.frag: pass 3, the terms of the means' numerators.
// In:      u_input, shares [cluster][row].
// Out:     [cluster][term][row].
// Example: ROW_VEC4S=2 SHAPED=1
#include "raster/fuzzy_batch.glsl"
#include "common/fuzzy.glsl"

uniform int u_terms;

void main() {
    int at = own_index();
    if (at >= u_entries) discard;
    int row = at % u_rows, term = at / u_rows % u_terms, cluster = at / u_rows / u_terms;
    result = fuzzy_term(cluster, row, term, entry(u_input, cluster * u_rows + row).x);
}
