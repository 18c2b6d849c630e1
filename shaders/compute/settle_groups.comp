// settle_groups.comp: measures each challenged row against its challengers.
// Work:    a workgroup for ROWS rows, in rounds of a few centers each. A team measures one distance.
// Out:     labels and LIST_MOVED; or LIST_CLOSE. The limits that no longer hold become 0.
// Example: ROW_VEC4S=33 GROUP_COUNT=3 GROUP_SIZE=32 GROUP_TILE_ROWS=128 TILE_CENTERS=32 ROWS=128 TEAM=8 READ=4
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/lists.glsl"
#include "compute/bounds.glsl"
#include "compute/groups.glsl"
#include "compute/team_distance.glsl"

#define WORKGROUP 256
#define ROUND_CENTERS 2
#define MOST_ROUNDS 16
#define GROUP_TILES (GROUP_SIZE / TILE_CENTERS)
layout(local_size_x = WORKGROUP) in;

layout(location = AT_FIRST_ROW) uniform int u_first_row;

shared int pair_counts[MOST_ROUNDS];
shared ivec2 pairs[ROWS * ROUND_CENTERS];  // a row and a center
shared float shares[ROWS * ROUND_CENTERS * TEAM];

// Walks a row's challengers.
struct Walk {
    int groups, group, bits, tile;
};

// The next one, or -1.
int advance(inout Walk w, int row) {
    if (++w.tile >= GROUP_TILES) {
        w.tile = 0;
        w.bits &= w.bits - 1;
    }
    if (w.bits == 0) {
        if (w.groups == 0) return -1;
        w.group = findLSB(w.groups);
        w.groups &= w.groups - 1;
        w.bits = GROUP_LIMIT(w.group, row);
        w.tile = 0;
    }
    return MEMBER(min(w.group * GROUP_SIZE + w.tile * TILE_CENTERS + findLSB(w.bits), k - 1));
}

void main() {
    int me = int(gl_LocalInvocationID.x);
    if (me < MOST_ROUNDS) pair_counts[me] = 0;
    int row = u_first_row + int(gl_WorkGroupID.x) * ROWS + me;
    int groups = me < ROWS && row < parts[u_part].end_row ? CHALLENGED(row) : 0;
    BestTwo best = NONE_YET;
    if (groups != 0) best = BestTwo(intBitsToFloat(OWN_DIST2(row)), FAR, labels[row]);
    barrier();  // cleared before they are added to

    Walk walk = Walk(groups, 0, 0, 0);
    int next = advance(walk, row);
    int slices = 1 << best.nearest % SLICES;  // of the centers that were close to the best one
    for (int turn = 0; turn < MOST_ROUNDS; turn++) {
        int taken[ROUND_CENTERS], count = 0;
        for (int i = 0; i < ROUND_CENTERS; i++) {
            taken[i] = next;
            count += int(next >= 0);
            next = advance(walk, row);
        }
        int first = count > 0 ? atomicAdd(pair_counts[turn], count) : 0;
        for (int i = 0; i < ROUND_CENTERS; i++)
            if (i < count) pairs[first + i] = ivec2(row, taken[i]);
        barrier();  // listed before they are measured
        int pair_count = pair_counts[turn];
        if (pair_count == 0) break;
        for (int pair = me / TEAM; pair < pair_count; pair += WORKGROUP / TEAM)
            shares[pair * TEAM + me % TEAM] = measure_share(pairs[pair].x, pairs[pair].y, me % TEAM).x;
        barrier();  // the shares are written before they are summed, and the pairs read before they are overwritten
        for (int i = 0; i < ROUND_CENTERS; i++) {
            // A tile's bits repeat through its group, so the best center may come again.
            if (i >= count || taken[i] == best.nearest) continue;
            float dist2 = 0.0;
            for (int lane = 0; lane < TEAM; lane++) dist2 += shares[(first + i) * TEAM + lane];
            if (lower_bound(best.least) > upper_bound(dist2)) slices = 0;
            if (!(lower_bound(dist2) > upper_bound(best.least))) slices |= 1 << taken[i] % SLICES;
            best = offer(best, dist2, taken[i]);
        }
    }

    bool close = groups != 0 && (next >= 0 || !(lower_bound(best.second) > upper_bound(best.least)));
    bool moved = groups != 0 && !close && relabel(row, best.nearest);
    if (moved || close) groups |= 1 << OWN_PLACE(row) / GROUP_SIZE;
    if (groups != 0) CHALLENGED(row) = 0;
    for (; groups != 0; groups &= groups - 1) GROUP_LIMIT(findLSB(groups), row) = 0;
    if (close) {
        limits[row] = next >= 0 ? EVERY_SLICE : float(slices);
        listed[extend_list(LIST_CLOSE, 1)] = row;
    }
    list_together(LIST_MOVED, moved, row);
}
