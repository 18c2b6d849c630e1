// partners.comp: each asker's best partner in a span of places; src/library/engines/partners.h is its twin.
// Work:    a workgroup takes 64 askers through one span, 64 places at a step. An invocation measures
//          4 x 4 pairs, so that each value it reads serves four of them.
// Out:     bids [span][asker]: the least key's bits and its lowest place, or NOBODY.
// Example: ROW_VEC4S=8 WEIGHS=1
// Example: ROW_VEC4S=2 WEIGHS=0 METRIC=1
#include "common/rule.glsl"
#include "compute/interface.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

struct Tag {
    uint group;
    float lightness;
};

BUFFER(BIND_POINTS) readonly buffer Points { vec4 points[]; };
BUFFER(BIND_LABELS) readonly buffer Tags { Tag tags[]; };
BUFFER(BIND_CENTERS) readonly buffer Askers { vec4 askers[]; };
BUFFER(BIND_LISTS) readonly buffer AskerTags { Tag asker_tags[]; };
BUFFER(BIND_DIST2) writeonly buffer Bids { uvec2 bids[]; };
layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_PAGE) uniform ivec2 u_job;  // the places in a span, and the askers

#define NOBODY 0xFFFFFFFFu
#define FOUR(DO) DO(0) DO(1) DO(2) DO(3)
#define PITCH 17  // an odd pitch spreads the askers over the memory banks

shared uvec2 lane_bids[64 * PITCH];

// A guess from the bits, and three Newton steps: drivers round division differently.
float weigh(float dist2, float lightness, float other) {
    precise float x = lightness + other;
    precise float y = uintBitsToFloat(0x7EF311C7u - floatBitsToUint(x));
    y = y * (2.0 - x * y);
    y = y * (2.0 - x * y);
    y = y * (2.0 - x * y);
    precise float key = dist2 * y;
    return key;
}

// Places come in ascending order, so a tie keeps the lower.
void offer(inout uvec2 best, vec4 sum, Tag asker, Tag tag, int place) {
    float key = rule_total(sum);
#if WEIGHS
    key = weigh(key, asker.lightness, tag.lightness);
#endif
    uint bits = floatBitsToUint(key) & 0x7FFFFFFFu;
    if (bits < best.x && tag.group != asker.group && tag.group != NOBODY) best = uvec2(bits, place);
}

void main() {
    int lane = int(gl_LocalInvocationID.x);
    int team = 64 * int(gl_WorkGroupID.y);
    int mine = 4 * int(gl_LocalInvocationID.y);
    ivec4 asker = min(team + mine + ivec4(0, 1, 2, 3), u_job.y - 1);
    int begin = int(gl_WorkGroupID.x) * u_job.x;
    int end = team + mine < u_job.y ? min(begin + u_job.x, u_rows) : begin;

    uvec2 best[4];
    Tag own[4];
#define BEGIN(i) best[i] = uvec2(NOBODY), own[i] = asker_tags[asker[i]];
    FOUR(BEGIN)
    for (int first = begin + 4 * lane; first < end; first += 64) {
        ivec4 place = min(first + ivec4(0, 1, 2, 3), end - 1);
        mat4 sums[4];  // [asker][place] holds the rule's four lanes
        Tag tag[4];
#define CLEAR(i) sums[i] = mat4(0.0), tag[i] = tags[place[i]];
        FOUR(CLEAR)
        for (int g = 0; g < ROW_VEC4S; g++) {
            vec4 a[4], x[4];
#define FETCH(i) a[i] = askers[asker[i] * ROW_VEC4S + g], x[i] = points[place[i] * ROW_VEC4S + g];
            FOUR(FETCH)
#define PAIR(i, j) rule_add(sums[i][j], x[j], a[i])
#define ADD(i) sums[i] = mat4(PAIR(i, 0), PAIR(i, 1), PAIR(i, 2), PAIR(i, 3));
            FOUR(ADD)
        }
#define OFFER(i, j) offer(best[i], sums[i][j], own[i], tag[j], place[j]);
#define OFFER_ALL(i) OFFER(i, 0) OFFER(i, 1) OFFER(i, 2) OFFER(i, 3)
        FOUR(OFFER_ALL)
    }

#define SHARE(i) lane_bids[(mine + i) * PITCH + lane] = best[i];
    FOUR(SHARE)
    barrier();  // every lane's bids are written before an asker's are compared
    int me = int(gl_LocalInvocationIndex);
    if (me >= 64 || team + me >= u_job.y) return;
    uvec2 least = uvec2(NOBODY);
    for (int i = 0; i < 16; i++) {
        uvec2 bid = lane_bids[me * PITCH + i];
        if (bid.x < least.x || (bid.x == least.x && bid.y < least.y)) least = bid;
    }
    bids[int(gl_WorkGroupID.x) * u_job.y + team + me] = least;
}
