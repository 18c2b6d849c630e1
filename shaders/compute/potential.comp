// potential.comp: the exact sum of weight * dist2 over each segment of rows.
// Work:    a workgroup for each segment. Its invocations add to a few sums in shared memory, so that
//          fewer of them meet on one word; then the first folds them into one.
// Out:     sums [segment][EXACT_WORDS].
// Example: SEGMENT_ROWS=1024 WEIGHTED=1
#include "compute/interface.glsl"
#include "compute/exact.glsl"

#define WORKGROUP 128
#define PARTS 8
#define PITCH (EXACT_WORDS + 1)  // the same word of different parts lies in different banks
layout(local_size_x = WORKGROUP) in;

BUFFER(BIND_DIST2) readonly buffer Dist2 { float dist2[]; };
BUFFER(BIND_SUMS) writeonly buffer Sums { uint sums[]; };
layout(location = AT_ROWS) uniform int u_rows;

shared uint parts[PARTS * PITCH];
DEFINE_EXACT_ADD(add_to_parts, add_word_to_parts, parts)

void main() {
    int me = int(gl_LocalInvocationID.x);
    int segment = int(gl_WorkGroupID.x);
    for (int i = me; i < PARTS * PITCH; i += WORKGROUP) parts[i] = 0u;
    barrier();  // cleared before anything is added

    int end = min((segment + 1) * SEGMENT_ROWS, u_rows);
    for (int row = segment * SEGMENT_ROWS + me; row < end; row += WORKGROUP)
        if (dist2[row] != 0.0 && WEIGHT(row) != 0.0)
            add_to_parts(me % PARTS * PITCH, EXACT_WORDS, make_term(dist2[row], WEIGHT(row), EXACT_LOW));
    barrier();  // the parts are complete before they are folded
    if (me != 0) return;

    uint carry = 0u;
    for (int w = 0; w < EXACT_WORDS; w++) {
        uint word = carry;
        carry = 0u;
        for (int part = 0; part < PARTS; part++) {
            uint wrapped;
            word = uaddCarry(word, parts[part * PITCH + w], wrapped);
            carry += wrapped;
        }
        sums[segment * EXACT_WORDS + w] = word;
    }
}
