// seed_limits.comp: each seed's limit against the candidates; src/library/engines/seeder.c derives it.
// Work:    a workgroup for each seed, and 16 invocations for each candidate. They add in another
//          order than the rule, but no term meets more roundings.
// Out:     limits.
// Example: ROW_VEC4S=2 CANDIDATES=5 TURNS=8 KEEPS=0
// Example: ROW_VEC4S=40 CANDIDATES=5 TURNS=2 KEEPS=1 METRIC=3
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/seed_queue.glsl"

#define LANES 16
layout(local_size_x = LANES, local_size_y = CANDIDATES) in;

BUFFER(BIND_CENTERS) readonly buffer Centers { vec4 centers[]; };
layout(location = AT_PART) uniform vec2 u_limit;  // the factor, and the rule's absolute error

shared vec4 parts[CANDIDATES][LANES];
shared float dist2[CANDIDATES];

void main() {
    int seed = int(gl_WorkGroupID.x), candidate = int(gl_LocalInvocationID.y);
    vec4 sum = vec4(0.0);
    for (int first = 0; first < ROW_VEC4S; first += LANES) {
        int g = first + ME;
        if (g < ROW_VEC4S) sum = rule_add(sum, centers[SEED(seed, g)], centers[candidate * ROW_VEC4S + g]);
    }
    parts[candidate][ME] = sum;
    barrier();  // the parts are written before they are joined
    if (ME == 0) {
        for (int i = 1; i < min(LANES, ROW_VEC4S); i++)
            sum = METRIC == CHEBYSHEV ? max(sum, parts[candidate][i]) : sum + parts[candidate][i];
        dist2[candidate] = rule_total(sum);
    }
    barrier();  // the distances are written before the least is sought
    if (ME != 0 || candidate != 0) return;
    float least = FAR;
    for (int c = 0; c < CANDIDATES; c++) least = min(least, dist2[c]);
    limits[seed] = max((least - u_limit.y) * u_limit.x - u_limit.y, 0.0);
}
