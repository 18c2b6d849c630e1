// radius_search.comp: which rows of two tiles of 128 may be within a limit of each other.
// Work:    a workgroup takes a pair of tiles, which come through shared memory in slabs of LOADS
//          vec4s. An invocation keeps a patch of 8 x 8 sums in registers. They are fused and out of
//          the rule's order, so they only filter: u_limits brackets their error.
// Out:     the patches that hold a candidate, appended. Bit 0 of a patch's first row number asks
//          the host for the rule's verdict.
// Example: ROW_VEC4S=8 LOAD=4 ROW=8 COLUMN=8
#include "common/rule.glsl"
#include "compute/interface.glsl"

#define TILE 128
#define ACROSS 16
#define WORKGROUP 256
#define PITCH (2 * TILE + 2)  // spreads a slab's groups over the memory banks
layout(local_size_x = WORKGROUP) in;

BUFFER(BIND_POINTS) readonly buffer ChunkA { vec4 chunk_a[]; };
BUFFER(BIND_CENTERS) readonly buffer ChunkB { vec4 chunk_b[]; };
BUFFER(BIND_LABELS) readonly buffer Pairs { ivec2 pairs[]; };
BUFFER(BIND_LISTS) writeonly buffer Patches { uvec4 patches[]; };
BUFFER(BIND_COUNTERS) buffer Count { uint patch_count; };
layout(location = AT_FIRST_ROW) uniform int u_first_pair;
layout(location = AT_PAGE) uniform ivec2 u_first_tiles;  // of the two chunks
layout(location = AT_CHOICE) uniform vec2 u_limits;      // surely near up to x, and far above y

// Row 8 q + r of a tile lies at 16 r + q, so that neighboring invocations read neighboring words.
shared vec4 staged[LOADS * PITCH];

#if ANGULAR
#define START 1.0
#define ADD(sum, x, y) sum - x * y
#elif METRIC == MANHATTAN
#define START 0.0
#define ADD(sum, x, y) sum + abs(x - y)
#elif METRIC == CHEBYSHEV
#define START 0.0
#define ADD(sum, x, y) max(sum, abs(x - y))
#else
#define START 0.0
#define ADD(sum, x, y) sum + (x - y) * (x - y)
#endif

float add_group(float sum, vec4 a, vec4 b) {
    sum = ADD(sum, a.x, b.x);
    sum = ADD(sum, a.y, b.y);
    sum = ADD(sum, a.z, b.z);
    return ADD(sum, a.w, b.w);
}

vec4 fetch(ivec2 tiles, int slot, int group) {
    if (group >= ROW_VEC4S) return vec4(0.0);
    int row = slot % ACROSS * 8 + slot % TILE / ACROSS;
    if (slot < TILE) return chunk_a[(tiles.x * TILE + row) * ROW_VEC4S + group];
    return chunk_b[(tiles.y * TILE + row) * ROW_VEC4S + group];
}

void main() {
    int me = int(gl_LocalInvocationID.x);
    // Pairs of invocations share their columns, and alternate ones their rows, as in filter_tiled.
    int down = me / (2 * ACROSS) * 2 + me % 2, across = me / 2 % ACROSS;
    ivec2 pair = pairs[u_first_pair + int(gl_WorkGroupID.x)];

    float sums[64];
#define CELL sums[8 * row + column]
#define BEGIN(i) { const int row = i; CELL = START; }
#define BEGIN_COLUMN(j) { const int column = j; EACH_ROW(BEGIN) }
    EACH_COLUMN(BEGIN_COLUMN)

    for (int first = 0; first < ROW_VEC4S; first += LOADS) {
        vec4 fetched[LOADS];
#define SLOT(f) ((me + f * WORKGROUP) / LOADS)
#define GROUP(f) ((me + f * WORKGROUP) % LOADS)
#define FETCH(f) fetched[f] = fetch(pair - u_first_tiles, SLOT(f), first + GROUP(f));
        EACH_LOAD(FETCH)
        barrier();  // the last slab is read before this one is written
#define STAGE(f) staged[GROUP(f) * PITCH + SLOT(f)] = fetched[f];
        EACH_LOAD(STAGE)
        barrier();  // and this one written before it is read

        for (int g = 0; g < min(LOADS, ROW_VEC4S - first); g++) {
            vec4 a[8];
#define LOAD_ROW(i) a[i] = staged[g * PITCH + i * ACROSS + down];
            EACH_ROW(LOAD_ROW)
#define ADD_ROW(i) { const int row = i; CELL = add_group(CELL, a[row], b); }
#define ADD_COLUMN(j) {                                                  \
                const int column = j;                                    \
                vec4 b = staged[g * PITCH + TILE + j * ACROSS + across]; \
                EACH_ROW(ADD_ROW)                                        \
            }
            EACH_COLUMN(ADD_COLUMN)
        }
    }

    uvec2 bits = uvec2(0u);
    float greatest = -FAR;  // among the candidates
#define JUDGE(i) {                                       \
        const int row = i;                               \
        if (CELL <= u_limits.y) {                        \
            bits[row / 4] |= 1u << (row % 4 * 8 + column); \
            greatest = max(greatest, CELL);              \
        }                                                \
    }
#define JUDGE_COLUMN(j) { const int column = j; EACH_ROW(JUDGE) }
    EACH_COLUMN(JUDGE_COLUMN)
    if (bits == uvec2(0u)) return;
    ivec2 corner = pair * TILE + 8 * ivec2(down, across);
    patches[atomicAdd(patch_count, 1u)] = uvec4(corner.x + int(greatest > u_limits.x), corner.y, bits);
}
