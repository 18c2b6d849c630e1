// accumulate.comp: moves each row whose label changed from its old cluster's sums to its new one's.
// Work:    a workgroup takes a share of LIST_MOVED (x) and a band of the columns (y). It spreads those
//          values over its invocations, so that reads are contiguous and neighbors add to different
//          sums. Column COLUMNS is the constant 1, whose sum is the weight. With TABLE_CLUSTERS and a
//          large share it adds to a table in shared memory, and merges that at the end.
// Out:     sums [cluster][COLUMNS + 1][SUM_WORDS].
// Example: ROW_VEC4S=2 COLUMNS=7 SUM_WORDS=3 BAND=8 TABLE_CLUSTERS=32 READ=4 WEIGHTED=0
// Example: ROW_VEC4S=2 COLUMNS=7 SUM_WORDS=5 BAND=8 TABLE_CLUSTERS=0 READ=4 WEIGHTED=1
#include "compute/interface.glsl"
#include "compute/exact.glsl"
#include "compute/lists.glsl"

#define WORKGROUP 1024  // a table leaves room for few workgroups at once, so each is large
layout(local_size_x = WORKGROUP) in;

BUFFER(BIND_POINTS) readonly buffer Points { float points[]; };
BUFFER(BIND_SUMS) buffer Sums { uint sums[]; };

layout(location = AT_PAGE) uniform ivec2 u_page;
layout(location = AT_SUM_LOW) uniform int u_sum_low;

DEFINE_EXACT_ADD(add_to_sums, add_word_to_sums, sums)

#if TABLE_CLUSTERS
shared uint table[TABLE_CLUSTERS * BAND * SUM_WORDS];
DEFINE_EXACT_ADD(add_to_table, add_word_to_table, table)
bool tabled;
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
    if (tabled) {
        add_to_table((cluster * BAND + offset) * SUM_WORDS, SUM_WORDS, term);
        return;
    }
#endif
    add_to_sums(sum_index(cluster, offset), SUM_WORDS, term);
}

struct Move {
    float x, weight;
    int from, to;
};

// Value i of the share that begins at listed[first]; beyond its `count` values, a zero.
Move read_move(int first, int i, int count) {
    int row = listed[first + min(i, count - 1) / BAND];
    int column = first_column() + i % BAND;
    float x = points[row * (4 * ROW_VEC4S) + min(column, COLUMNS - 1)];
    if (column >= COLUMNS) x = float(column == COLUMNS);
    return Move(i < count ? x : 0.0, WEIGHT(row), OLD_LABEL(row), labels[row]);
}

void make_move(Move move, int offset) {
    if (move.x == 0.0 || move.weight == 0.0) return;
    Term term = make_term(move.x, move.weight, u_sum_low);
    add_to_cluster(move.to, offset, term);
    term.negative = !term.negative;
    add_to_cluster(move.from, offset, term);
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
    int share = (LIST(LIST_MOVED).count - 1) / int(gl_NumWorkGroups.x) + 1;
    int begin = int(gl_WorkGroupID.x) * share;
    int end = min(begin + share, LIST(LIST_MOVED).count);
#if TABLE_CLUSTERS
    tabled = share >= TABLE_CLUSTERS;
    for (int i = me; tabled && i < TABLE_CLUSTERS * BAND * SUM_WORDS; i += WORKGROUP) table[i] = 0u;
#endif
    barrier();  // the table is cleared before anything is added

    // Several reads at a time, since each alone would be waited for.
    int first = LIST(LIST_MOVED).start + begin, count = (end - begin) * BAND;
    for (int i = me; i < count; i += READS * WORKGROUP) {
        Move moves[READS];
#define READ(r) moves[r] = read_move(first, i + r * WORKGROUP, count);
        EACH_READ(READ)
#define MAKE(r) make_move(moves[r], (i + r * WORKGROUP) % BAND);
        EACH_READ(MAKE)
    }
    barrier();  // the table is complete before it is merged
#if TABLE_CLUSTERS
    if (tabled && begin < end) merge_table(me);
#endif
}
