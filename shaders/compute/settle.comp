// settle.comp: the rule decides a row that the filter found too close to call.
// Work:    a workgroup takes one row of LIST_CLOSE at a time, over the centers of the slices that it names.
//          One dispatch settles a range of the list, so that it ends in time.
// Out:     labels, drift limits and LIST_MOVED.
// Example: ROW_VEC4S=33
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"
#include "compute/lists.glsl"
#include "compute/bounds.glsl"

#define WORKGROUP 64
layout(local_size_x = WORKGROUP) in;

layout(location = AT_PAGE) uniform ivec2 u_entries;  // the first, and the end

shared int slices[SLICES];
shared uint least_bits;
shared int nearest;

void settle(int row) {
    int me = int(gl_LocalInvocationID.x);
    int candidates = int(limits[row]), count = bitCount(candidates);
    if (me < SLICES && (candidates & (1 << me)) != 0) slices[bitCount(candidates & ((1 << me) - 1))] = me;
    if (me == 0) {
        least_bits = floatBitsToUint(FAR);
        nearest = k;
    }
    barrier();  // all that is written before it is used

    BestTwo mine = NONE_YET;
    for (int i = me; i < count * ((k + SLICES - 1) / SLICES); i += WORKGROUP) {
        int center = i / count * SLICES + slices[i % count];
        if (center < k) mine = offer(mine, row_dist2(row, center), center);
    }
    atomicMin(least_bits, floatBitsToUint(mine.least));
    barrier();  // the least is known before its centers claim it
    if (floatBitsToUint(mine.least) == least_bits) atomicMin(nearest, mine.nearest);
    barrier();  // the lowest of them is known before it is stored
    if (me == 0) {
        limits[row] = 0.0;
        if (relabel(row, nearest)) listed[extend_list(LIST_MOVED, 1)] = row;
    }
}

void main() {
    int end = min(u_entries.y, LIST(LIST_CLOSE).count);
    for (int entry = u_entries.x + int(gl_WorkGroupID.x); entry < end; entry += int(gl_NumWorkGroups.x))
        settle(listed[LIST(LIST_CLOSE).start + entry]);
}
