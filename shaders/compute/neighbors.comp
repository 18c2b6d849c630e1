// neighbors.comp: for each center, three centers near it, and how far away all the others are.
// Work:    a workgroup for each center; the centers are bound as the points too. Each invocation finds
//          the nearest two of its share of the others, and the first invocation ranks those.
// Out:     NEIGHBORS and GAPS.
// Example: ROW_VEC4S=32
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"
#include "compute/bounds.glsl"

#define WORKGROUP 128
layout(local_size_x = WORKGROUP) in;

layout(location = AT_FIRST_ROW) uniform int u_first_center;

shared BestTwo shares[WORKGROUP];

void main() {
    int me = int(gl_LocalInvocationID.x);
    int center = u_first_center + int(gl_WorkGroupID.x);
    BestTwo mine = NONE_YET;
    for (int other = me; other < k; other += WORKGROUP)
        if (other != center) mine = offer(mine, row_dist2(center, other), other);
    shares[me] = mine;
    barrier();  // the shares are written before they are ranked
    if (me != 0) return;

    vec4 dist2 = vec4(FAR), who = vec4(0.0);
    float unranked = FAR;
    for (int i = 0; i < min(WORKGROUP, k); i++) {
        // Those that it beats move down one place, and it takes the first of theirs.
        vec4 value = vec4(shares[i].least);
        vec4 above = vec4(-1.0, dist2.xyz);
        vec4 successor = mix(vec4(shares[i].nearest), who.xxyz, lessThan(value, above));
        who = mix(who, successor, lessThan(value, dist2));
        dist2 = min(dist2, max(value, above));
        unranked = min(unranked, shares[i].second);
    }
    dist2 = min(dist2, unranked);
    NEIGHBORS(center) = who;
    for (int i = 0; i < 4; i++) GAPS(center)[i] = drift_limit(center, lower_bound(dist2[i]));
}
