// seed_gains.comp: how much each candidate seed would lower the potential: the exact sum of
//          weight * (D - dist2) over the rows that it would come nearer to.
// Work:    seed_rows.glsl lists the rows in doubt. An invocation measures one against all the
//          candidates in one reading of it. Few rows gain, and those add to shared memory first.
// Out:     sums [candidate][EXACT_WORDS], which start at zero; the candidates' bits in nearest.
// Example: ROW_VEC4S=2 CANDIDATE=5 TURNS=4 WEIGHTED=1
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"
#include "compute/exact.glsl"
#include "compute/seed_rows.glsl"

BUFFER(BIND_SUMS) buffer Sums { uint sums[]; };

shared uint gains[CANDIDATES * EXACT_WORDS];  // no more than WORKGROUP
DEFINE_EXACT_ADD(add_to_gains, add_word_to_gains, gains)
DEFINE_EXACT_ADD(add_to_sums, add_word_to_sums, sums)

// Returns the candidate's bit, if it wins the row.
int offer(int row, float before, int candidate, float dist2) {
    if (dist2 >= before) return 0;
    int sum = candidate * EXACT_WORDS;
    if (WEIGHT(row) != 0.0) {
        add_to_gains(sum, EXACT_WORDS, make_term(before, WEIGHT(row), EXACT_LOW));
        if (dist2 != 0.0) add_to_gains(sum, EXACT_WORDS, make_term(-dist2, WEIGHT(row), EXACT_LOW));
    }
    return WON(candidate);
}

void measure(int row, float before) {
    vec4 sum[CANDIDATES];
#define CLEAR(j) sum[j] = vec4(0.0);
    EACH_CANDIDATE(CLEAR)
    for (int g = 0; g < ROW_VEC4S; g++) {
        vec4 x = points[row * ROW_VEC4S + g];
#define ADD(j) sum[j] = rule_add(sum[j], x, centers[j * ROW_VEC4S + g]);
        EACH_CANDIDATE(ADD)
    }
    int old = nearest[row], word = old & SEED_BITS;
#define OFFER(j) word |= offer(row, before, j, rule_total(sum[j]));
    EACH_CANDIDATE(OFFER)
    if (word != old) nearest[row] = word;
}

void main() {
    if (ME == 0) listed_count = 0;
    if (ME < CANDIDATES * EXACT_WORDS) gains[ME] = 0u;
    barrier();  // cleared before anything is added
    list_rows();
    barrier();  // the list is written before it is read
    for (int i = ME; i < listed_count; i += WORKGROUP)
        measure(FIRST_ROW + listed[i], group_least[listed[i]]);
    barrier();  // the workgroup's gains are complete before they are merged
    if (ME >= CANDIDATES) return;
    uint carry = 0u;
    for (int i = ME * EXACT_WORDS; i < (ME + 1) * EXACT_WORDS; i++)
        carry = add_word_to_sums(i, gains[i], carry, false);
}
