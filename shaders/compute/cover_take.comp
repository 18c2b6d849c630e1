// cover_take.comp: hands a new center the rows that are nearer to it, and finds the farthest row.
//          Zhao et al. 2013; src/library/engines/cover.c derives the limits.
// Work:    a workgroup takes TURNS x 256 rows. It first packs those that the triangle inequality
//          leaves in doubt into a list, so that no invocation idles beside one that measures.
// Out:     least, owners, and for each workgroup its lowest row of the greatest D.
// Example: ROW_VEC4S=2 TURN=4 WEIGHTED=1
// Example: ROW_VEC4S=20 TURN=1 WEIGHTED=0 METRIC=3
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"

#define WORKGROUP 256
#define ROWS (TURNS * WORKGROUP)
layout(local_size_x = WORKGROUP) in;

struct Finalist {
    float dist2;  // negative if no row has weight
    uint row;
};

BUFFER(BIND_DIST2) buffer Dist2 { float least[]; };
BUFFER(BIND_LABELS) buffer Owners { int owners[]; };
BUFFER(BIND_SUMS) readonly buffer Limits { float limits[]; };
BUFFER(BIND_LISTS) writeonly buffer Finalists { Finalist finalists[]; };
#if WEIGHTED
BUFFER(BIND_WEIGHTS) readonly buffer Weights { float weights[]; };
#define COUNTS(row) (weights[row] > 0.0)
#else
#define COUNTS(row) true
#endif
layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_CHOICE) uniform int u_center;  // its number; before 0 the buffers hold nothing

shared float group_least[ROWS];
shared int doubtful[ROWS];
shared int doubts, greatest_bits, lowest_row;

void main() {
    int me = int(gl_LocalInvocationID.x);
    int first = int(gl_WorkGroupID.x) * ROWS;
    int count = min(ROWS, u_rows - first);
    if (me == 0) doubts = 0, greatest_bits = -1, lowest_row = u_rows;
    barrier();  // the counters are set before they are used

    float before[TURNS], limit[TURNS];
#define FETCH(t) {                                                  \
        int row = first + min(t * WORKGROUP + me, count - 1);       \
        before[t] = u_center > 0 ? least[row] : FAR;                \
        limit[t] = u_center > 0 ? limits[owners[row]] : 0.0;        \
    }
    EACH_TURN(FETCH)
#define LIST(t)                                                     \
    group_least[t * WORKGROUP + me] = before[t];                    \
    if (t * WORKGROUP + me < count && before[t] > limit[t])         \
        doubtful[atomicAdd(doubts, 1)] = t * WORKGROUP + me;
    EACH_TURN(LIST)
    barrier();  // the list is written before it is read

    for (int i = me; i < doubts; i += WORKGROUP) {
        int place = doubtful[i];
        float dist2 = row_dist2(first + place, 0);
        if (dist2 < group_least[place]) {
            group_least[place] = dist2;
            least[first + place] = dist2;
            owners[first + place] = u_center;
        }
    }
    barrier();  // every D is lowered before the greatest is sought

    // Floats that are not negative order like their bits.
    int my_bits = -1, my_row = u_rows;
#define CONSIDER(t) {                                                    \
        int place = t * WORKGROUP + me;                                  \
        int bits = floatBitsToInt(group_least[place]) & 0x7FFFFFFF;      \
        if (place < count && bits > my_bits && COUNTS(first + place))    \
            my_bits = bits, my_row = first + place;                      \
    }
    EACH_TURN(CONSIDER)
    atomicMax(greatest_bits, my_bits);
    barrier();  // the greatest is known before its rows compete
    if (my_bits == greatest_bits) atomicMin(lowest_row, my_row);
    barrier();  // the lowest of them is known before it is written
    if (me == 0)
        finalists[gl_WorkGroupID.x] =
            Finalist(greatest_bits < 0 ? -1.0 : intBitsToFloat(greatest_bits), uint(lowest_row));
}
