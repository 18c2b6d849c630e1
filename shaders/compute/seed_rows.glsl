// seed_rows.glsl: the rows that a new seed could win; src/library/engines/seeder.c derives the limits.
// A workgroup takes TURNS x 256 rows. It packs those that must be measured into a list, so that no
// invocation idles beside one that measures.

#define WORKGROUP 256
#define ROWS (TURNS * WORKGROUP)
layout(local_size_x = WORKGROUP) in;

// A word of `nearest` holds the seed's number, and above it a bit for each candidate that won the row.
#define SEED_BITS 0xFFFF
#define WON(candidate) (0x10000 << (candidate))

BUFFER(BIND_DIST2) buffer Dist2 { float least[]; };
BUFFER(BIND_LABELS) buffer Nearest { int nearest[]; };
BUFFER(BIND_LISTS) readonly buffer Limits { float limits[]; };
layout(location = AT_ROWS) uniform int u_rows;
// The seeds so far, without which the buffers hold nothing; and the candidate to add, or -1.
layout(location = AT_CHOICE) uniform ivec2 u_seed;

#define ME int(gl_LocalInvocationID.x)
#define FIRST_ROW (int(gl_WorkGroupID.x) * ROWS)

shared float group_least[ROWS];  // D, by place in the workgroup
shared int listed[ROWS];         // places
shared int listed_count;

// Lists the rows that the candidate won, or without one those whose D exceeds their seed's limit.
// The other rows lose their bits. Set listed_count to 0 before, with a barrier on either side.
void list_rows() {
    int count = min(ROWS, u_rows - FIRST_ROW);
    float before[TURNS], limit[TURNS];
    int word[TURNS];
    for (int t = 0; t < TURNS; t++) {
        int row = FIRST_ROW + min(t * WORKGROUP + ME, count - 1);
        before[t] = u_seed.x > 0 ? least[row] : FAR;
        word[t] = u_seed.x > 0 ? nearest[row] : 0;
        limit[t] = u_seed.x > 0 ? limits[word[t] & SEED_BITS] : 0.0;
    }
    for (int t = 0; t < TURNS; t++) {
        int place = t * WORKGROUP + ME;
        group_least[place] = before[t];
        bool wanted = u_seed.y < 0 ? before[t] > limit[t] : (word[t] & WON(u_seed.y)) != 0;
        if (place < count && wanted)
            listed[atomicAdd(listed_count, 1)] = place;
        else if (place < count && word[t] > SEED_BITS)
            nearest[FIRST_ROW + place] = word[t] & SEED_BITS;
    }
}
