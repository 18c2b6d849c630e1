// pair.frag: a fragment for each pair, for the draws that compare nothing.
// Draw:    one quad: to start the pairs at a step's first test, to send on those that a test has
//          left, or to count those that reached the end.
// State:   the stencil test picks the pairs; depth GL_ALWAYS, not written.
// Example: WAYS=4
#include "join/tile.glsl"

void main() {
    if (!in_window()) discard;
}
