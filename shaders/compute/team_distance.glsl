// team_distance.glsl: a TEAM of invocations reads a row together, in whole cache lines. Their shares
// add up to its dist2 and its norm, in another order than the rule's but within the same error.

BUFFER(BIND_POINTS) readonly buffer Points { vec4 points[]; };
BUFFER(BIND_CENTERS) readonly buffer Centers { vec4 centers[]; };

vec2 measure_share(int row, int center, int lane) {
    vec4 dist2 = vec4(0.0), norm = vec4(0.0);
    for (int first = lane; first < ROW_VEC4S; first += TEAM * READS) {
        vec4 x[READS], c[READS];
#define AT(i) min(first + i * TEAM, ROW_VEC4S - 1)
#define FETCH(i) x[i] = points[row * ROW_VEC4S + AT(i)], c[i] = centers[center * ROW_VEC4S + AT(i)];
        EACH_READ(FETCH)
#define ADD(i)                                      \
        if (first + i * TEAM < ROW_VEC4S) {         \
            dist2 = rule_add(dist2, x[i], c[i]);    \
            norm = rule_add(norm, x[i], origin[AT(i)]); \
        }
        EACH_READ(ADD)
    }
    return vec2(rule_total(dist2), rule_total(norm));
}
