// accumulate.comp: moves each row whose label changed from its old cluster's sums to its new one's.
// Work:    a workgroup takes some rows (x) and a band of their columns (y). It lists the rows that
//          moved, then spreads their values over its invocations, so that reads are contiguous and
//          neighbors add to different sums. Column COLUMNS is the constant 1, whose sum is the weight.
//          With TABLE_CLUSTERS it adds to a table in shared memory, and merges that at the end.
// Out:     sums [cluster][COLUMNS + 1][SUM_WORDS]; counters.moved.
// Example: ROW_VEC4S=2 COLUMNS=7 SUM_WORDS=3 BAND=8 TABLE_CLUSTERS=32 WEIGHTED=0
// Example: ROW_VEC4S=2 COLUMNS=7 SUM_WORDS=5 BAND=8 TABLE_CLUSTERS=0 WEIGHTED=1
#include "compute/interface.glsl"
#include "compute/exact.glsl"

#define WORKGROUP 256
layout(local_size_x = WORKGROUP) in;

BUFFER(BIND_POINTS) readonly buffer Points { float points[]; };
BUFFER(BIND_LABELS) readonly buffer Labels { int labels[]; };
BUFFER(BIND_OLD_LABELS) readonly buffer OldLabels { int old_labels[]; };
BUFFER(BIND_SUMS) buffer Sums { uint sums[]; };
BUFFER(BIND_COUNTERS) buffer CounterBuffer { Counters counters; };

layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_PAGE) uniform ivec2 u_page;
layout(location = AT_SUM_LOW) uniform int u_sum_low;
layout(location = AT_WORKGROUP_ROWS) uniform int u_workgroup_rows;

shared int listed;  // moved rows so far; the list holds those of the latest WORKGROUP rows
shared int moved_row[WORKGROUP], moved_from[WORKGROUP], moved_to[WORKGROUP];

DEFINE_EXACT_ADD(add_to_sums, add_word_to_sums, sums)

#if TABLE_CLUSTERS
shared uint table[TABLE_CLUSTERS * BAND * SUM_WORDS];
DEFINE_EXACT_ADD(add_to_table, add_word_to_table, table)
#endif

int first_column() {
    return int(gl_WorkGroupID.y) * BAND;
}

int sum_index(int cluster, int offset) {
    return (cluster * (COLUMNS + 1) + first_column() + offset) * SUM_WORDS;
}

void add_to_cluster(int label, int offset, Term term) {
    int cluster = label - u_page.x;
    if (cluster < 0 || cluster >= u_page.y) return;
#if TABLE_CLUSTERS
    add_to_table((cluster * BAND + offset) * SUM_WORDS, SUM_WORDS, term);
#else
    add_to_sums(sum_index(cluster, offset), SUM_WORDS, term);
#endif
}

void move_value(int entry, int offset) {
    int row = moved_row[entry];
    int column = first_column() + offset;
    if (column > COLUMNS) return;
    float x = column < COLUMNS ? points[row * (4 * ROW_VEC4S) + column] : 1.0;
    if (x == 0.0 || WEIGHT(row) == 0.0) return;
    Term term = make_term(x, WEIGHT(row), u_sum_low);
    add_to_cluster(moved_to[entry], offset, term);
    term.negative = !term.negative;
    add_to_cluster(moved_from[entry], offset, term);
}

#if TABLE_CLUSTERS
void merge_table(int me) {
    for (int i = me; i < u_page.y * BAND; i += WORKGROUP) {
        uint carry = 0u;
        for (int w = 0; w < SUM_WORDS; w++)  // words of zero touch nothing, so neither does padding
            carry = add_word_to_sums(sum_index(i / BAND, i % BAND) + w, table[i * SUM_WORDS + w], carry, false);
    }
}
#endif

void main() {
    int me = int(gl_LocalInvocationID.x);
    if (me == 0) listed = 0;
#if TABLE_CLUSTERS
    for (int i = me; i < TABLE_CLUSTERS * BAND * SUM_WORDS; i += WORKGROUP) table[i] = 0u;
#endif
    barrier();  // cleared before anything is added

    int begin = int(gl_WorkGroupID.x) * u_workgroup_rows;
    int end = min(begin + u_workgroup_rows, u_rows);
    int done = 0;
    for (int first = begin; first < end; first += WORKGROUP) {
        int row = first + me;
        if (row < end && labels[row] != old_labels[row]) {
            int entry = atomicAdd(listed, 1) - done;
            moved_row[entry] = row;
            moved_from[entry] = old_labels[row];
            moved_to[entry] = labels[row];
        }
        barrier();  // the list is written before it is read
        int count = listed - done;
        for (int i = me; i < count * BAND; i += WORKGROUP) move_value(i / BAND, i % BAND);
        done += count;
        barrier();  // the list has been read before it is overwritten, and the table before it is merged
    }
    if (done == 0) return;

#if TABLE_CLUSTERS
    merge_table(me);
#endif
    if (me == 0 && gl_WorkGroupID.y == 0u && u_page.x == 0) {
        uint before = atomicAdd(counters.moved_low, uint(done));
        if (before + uint(done) < before) atomicAdd(counters.moved_high, 1u);
    }
}
