// distance.glsl: one row against one center, straight from the buffers.

BUFFER(BIND_POINTS) readonly buffer Points { vec4 points[]; };
BUFFER(BIND_CENTERS) readonly buffer Centers { vec4 centers[]; };

#define EIGHT(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)

// It reads eight groups at a time, since each alone would be waited for.
float row_dist2(int row, int center) {
    vec4 sum = vec4(0.0), x[8], c[8];
#define FETCH_GROUP(i) x[i] = points[row * ROW_VEC4S + g + i], c[i] = centers[center * ROW_VEC4S + g + i];
#define ADD_FETCHED(i) sum = rule_add(sum, x[i], c[i]);
    for (int g = 0; g + 8 <= ROW_VEC4S; g += 8) {
        EIGHT(FETCH_GROUP)
        EIGHT(ADD_FETCHED)
    }
    const int g = ROW_VEC4S / 8 * 8;
#define ADD_REMAINING(i) if (g + i < ROW_VEC4S) { FETCH_GROUP(i) ADD_FETCHED(i) }
    EIGHT(ADD_REMAINING)
    return rule_total(sum);
}
