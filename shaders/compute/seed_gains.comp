// seed_gains.comp: how much each candidate seed would lower the potential: the exact sum of
//          weight * (D - dist2) over the rows that it would come nearer to.
// Work:    an invocation for each row, against all the candidates in one reading of it. Few rows
//          gain, and those add to shared memory first.
// Out:     sums [candidate][EXACT_WORDS], which start at zero.
// Example: ROW_VEC4S=2 CANDIDATE=5 WEIGHTED=1
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"
#include "compute/exact.glsl"

#define WORKGROUP 256  // at least CANDIDATES * EXACT_WORDS
layout(local_size_x = WORKGROUP) in;

BUFFER(BIND_DIST2) readonly buffer Dist2 { float least[]; };
BUFFER(BIND_SUMS) buffer Sums { uint sums[]; };
layout(location = AT_ROWS) uniform int u_rows;

shared uint gains[CANDIDATES * EXACT_WORDS];
DEFINE_EXACT_ADD(add_to_gains, add_word_to_gains, gains)
DEFINE_EXACT_ADD(add_to_sums, add_word_to_sums, sums)

void offer(int row, int candidate, float dist2) {
    if (dist2 >= least[row]) return;
    add_to_gains(candidate * EXACT_WORDS, EXACT_WORDS, make_term(least[row], WEIGHT(row), EXACT_LOW));
    if (dist2 == 0.0) return;
    add_to_gains(candidate * EXACT_WORDS, EXACT_WORDS, make_term(-dist2, WEIGHT(row), EXACT_LOW));
}

void measure(int row) {
    vec4 sum[CANDIDATES];
#define CLEAR(j) sum[j] = vec4(0.0);
    EACH_CANDIDATE(CLEAR)
    for (int g = 0; g < ROW_VEC4S; g++) {
        vec4 x = points[row * ROW_VEC4S + g];
#define ADD(j) sum[j] = rule_add(sum[j], x, centers[j * ROW_VEC4S + g]);
        EACH_CANDIDATE(ADD)
    }
#define OFFER(j) offer(row, j, rule_total(sum[j]));
    EACH_CANDIDATE(OFFER)
}

void main() {
    int me = int(gl_LocalInvocationID.x);
    int row = int(gl_GlobalInvocationID.x);
    if (me < CANDIDATES * EXACT_WORDS) gains[me] = 0u;
    barrier();  // cleared before anything is added
    if (row < u_rows && WEIGHT(row) != 0.0) measure(row);
    barrier();  // the workgroup's gains are complete before they are merged
    if (me >= CANDIDATES) return;
    uint carry = 0u;
    for (int i = me * EXACT_WORDS; i < (me + 1) * EXACT_WORDS; i++)
        carry = add_word_to_sums(i, gains[i], carry, false);
}
