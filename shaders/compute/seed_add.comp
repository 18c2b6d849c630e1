// seed_add.comp: gives a new seed the rows that are nearer to it than to any other.
// Work:    seed_rows.glsl lists the rows, and an invocation measures each.
// Out:     least and nearest; if FARTHEST, for each workgroup its lowest row of the greatest D.
// Example: ROW_VEC4S=2 TURNS=4 WEIGHTED=1 FARTHEST=1
// Example: ROW_VEC4S=20 TURNS=1 WEIGHTED=0 FARTHEST=0 METRIC=3
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"
#include "compute/seed_rows.glsl"

struct Farthest {
    float dist2;  // negative if no row has weight
    uint row;
};

BUFFER(BIND_SUMS) writeonly buffer Summary { Farthest farthest[]; };
#if WEIGHTED
BUFFER(BIND_WEIGHTS) readonly buffer Weights { float weights[]; };
#define COUNTS(row) (weights[row] > 0.0)
#else
#define COUNTS(row) true
#endif

shared int greatest_bits, lowest_row;

void main() {
    if (ME == 0) listed_count = 0, greatest_bits = -1, lowest_row = u_rows;
    barrier();  // the counters are set before they are used
    list_rows();
    barrier();  // the list is written before it is read

    for (int i = ME; i < listed_count; i += WORKGROUP) {
        int place = listed[i];
        float dist2 = row_dist2(FIRST_ROW + place, 0);
        if (dist2 < group_least[place]) {
            group_least[place] = dist2;
            least[FIRST_ROW + place] = dist2;
            nearest[FIRST_ROW + place] = u_seed.x;
        }
    }
#if FARTHEST
    barrier();  // every D is lowered before the greatest is sought

    // Floats that are not negative order like their bits.
    int my_bits = -1, my_row = u_rows;
    for (int t = 0; t < TURNS; t++) {
        int place = t * WORKGROUP + ME, row = FIRST_ROW + place;
        int bits = floatBitsToInt(group_least[place]) & 0x7FFFFFFF;
        if (row < u_rows && bits > my_bits && COUNTS(row)) my_bits = bits, my_row = row;
    }
    atomicMax(greatest_bits, my_bits);
    barrier();  // the greatest is known before its rows compete
    if (my_bits == greatest_bits) atomicMin(lowest_row, my_row);
    barrier();  // the lowest of them is known before it is written
    if (ME == 0)
        farthest[gl_WorkGroupID.x] =
            Farthest(greatest_bits < 0 ? -1.0 : intBitsToFloat(greatest_bits), uint(lowest_row));
#endif
}
