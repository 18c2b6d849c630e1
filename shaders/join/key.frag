// key.frag: one side of a comparison, as depth. The depth test does the comparing.
// Draw:    one quad for the right side, written under GL_ALWAYS; then one for the left side, under
//          the comparison's own depth function and not written.
// In:      u_keys (R32UI), in which each attribute begins a line of LINE texels.
// Out:     depth = one digit of the key. A pair with a missing value has no fragment.
// State:   stencil GL_EQUAL to the test's number, and changed where the depth test passes.
// Limits:  float depth holds 24 bits exactly, so a wider key is two digits, the high one first.
// Example: WAYS=4 LINE=4096 DIGIT_BITS=24
#include "join/tile.glsl"

uniform usampler2D u_keys;
uniform ivec2 u_shown, u_other; // of each side: its step, and its attribute's first line
uniform uint u_lowest;          // no key of either attribute is below it
uniform uint u_shift;

const uint NO_KEY = 0u;
const uint BASE = 1u << DIGIT_BITS;

uint key_of(ivec2 side) {
    int position = int(position_at(side.x));
    return texelFetch(u_keys, ivec2(position % LINE, side.y + position / LINE), 0).r;
}

void main() {
    if (!in_window()) discard;
    uint key = key_of(u_shown);
    if (key == NO_KEY || key_of(u_other) == NO_KEY) discard;
    uint digit = ((key - u_lowest) >> u_shift) % BASE;
    gl_FragDepth = float(digit) * (1.0 / float(BASE));
}
