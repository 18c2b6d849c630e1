// fuzzy_sum.frag: passes 4 and 5, which sum the numerators and the denominators.
// Draw:    again and again, until each series is one entry long.
// In:      u_input, series of u_rows entries each.
// Out:     the same series, FOLD times shorter.
// State:   the last draw blends with GL_ONE, GL_ONE, which adds this batch to those before.
// Example: ROW_VEC4S=1 FOLD=32
#include "raster/fuzzy_batch.glsl"

void main() {
    int at = own_index(), folded = (u_rows + FOLD - 1) / FOLD;
    if (at >= u_entries) discard;
    int series = at / folded * u_rows, first = at % folded * FOLD;
    vec4 sum = vec4(0.0);
    for (int i = first; i < min(first + FOLD, u_rows); i++) sum += entry(u_input, series + i);
    result = sum;
}
