// distance.glsl: one row against one center, straight from the buffers.

BUFFER(BIND_POINTS) readonly buffer Points { vec4 points[]; };
BUFFER(BIND_CENTERS) readonly buffer Centers { vec4 centers[]; };

float row_dist2(int row, int center) {
    vec4 sum = vec4(0.0);
    for (int g = 0; g < ROW_VEC4S; g++)
        sum = rule_add(sum, points[row * ROW_VEC4S + g], centers[center * ROW_VEC4S + g]);
    return rule_total(sum);
}
