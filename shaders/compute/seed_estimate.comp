// seed_estimate.comp: which rows each candidate would win, by the rule, and about how much it gains.
// Work:    a workgroup for each tile lists the rows that the limits leave in doubt. Without FILTERS,
//          an invocation measures one against all candidates. With it, an invocation compares
//          the 8-bit copies of TURNS rows with all candidates, and lists the pairs that may win;
//          then an invocation measures each pair.
// Out:     marks; gains, which start at zero.
// Example: ROW_VEC4S=2 CANDIDATE=5 TURNS=8 KEEPS=0 FILTERS=0 WEIGHTED=1
// Example: ROW_VEC4S=13 CANDIDATE=5 TURNS=4 KEEPS=1 FILTERS=1 WEIGHTED=0 METRIC=1
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"
#include "compute/exact.glsl"
#include "compute/seed_queue.glsl"

#define WORKGROUP 128
#define COPIES 8  // of each gain, so that fewer invocations meet on one word
#define TILE int(gl_WorkGroupID.x)
#define FIRST_ROW (TILE * TILE_ROWS)
layout(local_size_x = WORKGROUP) in;

BUFFER(BIND_DIST2) readonly buffer Dist2 { float least[]; };
BUFFER(BIND_LABELS) readonly buffer Nearest { int nearest[]; };
BUFFER(BIND_LISTS) writeonly buffer Marks { uint marks[]; };
layout(location = AT_ROWS) uniform int u_rows;

shared int listed[TILE_ROWS], listed_count;  // places in the tile
shared uint won[CANDIDATES * TILE_WORDS];
shared uint whole_gains[CANDIDATES * COPIES], fine_gains[CANDIDATES * COPIES];  // units, and 2^-20ths

void list_rows() {
    int count = min(TILE_ROWS, u_rows - FIRST_ROW);
    float before[TURNS];
    int seed[TURNS];
    for (int t = 0; t < TURNS; t++) {
        int row = FIRST_ROW + min(t * WORKGROUP + ME, count - 1);
        before[t] = least[row];
        seed[t] = nearest[row];
    }
    int doubtful = 0;
    for (int t = 0; t < TURNS; t++) doubtful |= int(before[t] > limits[seed[t]]) << t;
    doubtful &= stopped ? 0 : (1 << (count - ME + WORKGROUP - 1) / WORKGROUP) - 1;
    int at = atomicAdd(listed_count, bitCount(doubtful));
    for (int t = 0; t < TURNS; t++)
        if ((doubtful >> t & 1) != 0) listed[at++] = t * WORKGROUP + ME;
}

void offer(int place, float before, int candidate, float dist2) {
    if (dist2 >= before) return;
    atomicOr(won[candidate * TILE_WORDS + place % TILE_WORDS], 1u << place / TILE_WORDS);
#if KEEPS
    marks[KEPT(TILE, candidate, place)] = floatBitsToUint(dist2);
#endif
    precise float nearer = before - dist2;
    float units = float(double(nearer) * double(WEIGHT(FIRST_ROW + place)) * units_per_potential);
    atomicAdd(whole_gains[candidate * COPIES + ME % COPIES], uint(units));
    atomicAdd(fine_gains[candidate * COPIES + ME % COPIES], uint(fract(units) * 1048576.0));
}

#if FILTERS
BUFFER(BIND_SUMS) readonly buffer Codes { uvec4 codes[]; };
shared int listed_pairs[TILE_ROWS * CANDIDATES], pair_count;

// Let y' = S (v - 1.5) be the copy of the row's offset y, and z the candidate's offset. Then
//
//     |x - c| >= |y' - z| - |y - y'|,    |y' - z|^2 = |y'|^2 + |z|^2 - 2 S (v . z - 1.5 sum z).
//
// A sum of d terms errs by under d 2^-24 of their magnitudes' sum. That is at most 2 sqrt(d) |z| in
// v . z, as v is below 2, and sqrt(d) |z| in sum z. So the square errs by under that share of
// |y'|^2 + |z|^2 + 7 S sqrt(d) |z|. SLACK is twice the share and more, which pays for the single
// roundings, and for the rule's own error. UNDERFLOW pays for products that are flushed to zero.
#define SLACK ((4.0 * ROW_VEC4S + 32.0) / 8388608.0)
#define UNDERFLOW 1e-30

void list_pairs(int place, float products[CANDIDATES]) {
    vec4 copy = uintBitsToFloat(codes[CODE(FIRST_ROW + place, CODE_QUADS)]);
    float scale = copy.x, before = least[FIRST_ROW + place];
    if (ANGULAR) before = 2.0 * (before + SLACK);  // the chord's square
    float reach = (sqrt(before) + copy.y) * (1.0 + SLACK);
    float room = reach * reach - copy.z * (1.0 - SLACK) + UNDERFLOW;
    float spread = 7.0 * SLACK * sqrt(4.0 * ROW_VEC4S) * scale;
    int passed = 0;
    for (int j = 0; j < CANDIDATES; j++) {
        vec4 z = offset_norms[j];
        float rest = z.x * (1.0 - SLACK) - 2.0 * scale * (products[j] - 1.5 * z.z) - spread * z.y;
        passed |= int(rest < room) << j;
    }
    if (passed == 0) return;
    for (int at = atomicAdd(pair_count, bitCount(passed)); passed != 0; passed &= passed - 1)
        listed_pairs[at++] = findLSB(passed) * TILE_ROWS + place;
}

// Takes every `stride`th listed row, so that each value of a candidate that is read serves several.
void filter_rows(int stride) {
    int place[TURNS];
    float products[TURNS][CANDIDATES];
    uvec4 next[TURNS];
    for (int t = 0; t < TURNS; t++) {
        place[t] = listed[min(t * stride + ME, listed_count - 1)];
        next[t] = codes[CODE(FIRST_ROW + place[t], 0)];
        for (int j = 0; j < CANDIDATES; j++) products[t][j] = 0.0;
    }
    for (int q = 0; q < CODE_QUADS; q++) {
        uvec4 words[TURNS] = next;
        vec4 v[TURNS], z;
        for (int t = 0; t < TURNS; t++) next[t] = codes[CODE(FIRST_ROW + place[t], q + 1)];
#define MULTIPLY(j)                                                                           \
    z = centers[OFFSET(j, 4 * q + i)];                                                        \
    for (int t = 0; t < TURNS; t++)                                                           \
        products[t][j] = products[t][j] + v[t].x * z.x + v[t].y * z.y + v[t].z * z.z + v[t].w * z.w;
#define WORD(number)                                                \
    {                                                               \
        const int i = number;                                       \
        for (int t = 0; t < TURNS; t++) v[t] = decode(words[t][i]); \
        EACH_CANDIDATE(MULTIPLY)                                    \
    }
        WORD(0) WORD(1) WORD(2) WORD(3)
    }
#define LIST(t) if (t < TURNS && t * stride + ME < listed_count) list_pairs(place[t % TURNS], products[t % TURNS]);
    LIST(0) LIST(1) LIST(2) LIST(3)
}

void measure_listed() {
    int stride = (listed_count + TURNS - 1) / TURNS;
    if (ME < stride) filter_rows(stride);
    barrier();  // the pairs are listed before they are read
    for (int i = ME; i < pair_count; i += WORKGROUP) {
        int place = listed_pairs[i] % TILE_ROWS, candidate = listed_pairs[i] / TILE_ROWS;
        offer(place, least[FIRST_ROW + place], candidate, row_dist2(FIRST_ROW + place, candidate));
    }
    if (ME == 0) atomicAdd(doubts, uint(listed_count)), atomicAdd(pairs, uint(pair_count));
}
#else
void measure_listed() {
    for (int i = ME; i < listed_count; i += WORKGROUP) {
        int place = listed[i], row = FIRST_ROW + place;
        float before = least[row];
        vec4 sum[CANDIDATES];
#define CLEAR(j) sum[j] = vec4(0.0);
        EACH_CANDIDATE(CLEAR)
        for (int g = 0; g < ROW_VEC4S; g++) {
            vec4 x = points[row * ROW_VEC4S + g];
#define ADD(j) sum[j] = rule_add(sum[j], x, centers[j * ROW_VEC4S + g]);
            EACH_CANDIDATE(ADD)
        }
#define OFFER(j) offer(place, before, j, rule_total(sum[j]));
        EACH_CANDIDATE(OFFER)
    }
}
#endif

void main() {
    if (ME == 0) listed_count = 0;
#if FILTERS
    if (ME == 0) pair_count = 0;
#endif
    if (ME < CANDIDATES * COPIES) whole_gains[ME] = 0u, fine_gains[ME] = 0u;
    for (int i = ME; i < CANDIDATES * TILE_WORDS; i += WORKGROUP) won[i] = 0u;
    barrier();  // cleared before anything is added
    list_rows();
    barrier();  // the list is written before it is read
    measure_listed();
    barrier();  // the marks and gains are complete before they leave
    for (int i = ME; i < CANDIDATES * TILE_WORDS; i += WORKGROUP)
        marks[MARKS(TILE, i / TILE_WORDS) + i % TILE_WORDS] = won[i];
    if (ME >= CANDIDATES) return;
    uint whole = 0u, fine = 0u;
    for (int i = ME * COPIES; i < (ME + 1) * COPIES; i++) whole += whole_gains[i], fine += fine_gains[i];
    if ((whole | fine) == 0u) return;
    atomicAdd(gains[ME].x, whole + (fine >> 20));
    atomicAdd(gains[ME].y, bitfieldExtract(fine, 9, 11));
}
