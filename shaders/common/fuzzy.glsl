// fuzzy.glsl: the formulas of fuzzy c-means; src/library/engines/fuzzy.h is its twin.
// It needs point_vec4(row, g) and table_vec4(index), which read the rows and the clusters' table.

#define CLUSTER_VEC4S (ROW_VEC4S * (1 + SHAPED * 4 * ROW_VEC4S))

vec4 offset_from(int cluster, int row, int g) {
    return point_vec4(row, g) - table_vec4(cluster * CLUSTER_VEC4S + g);
}

float fuzzy_dist2(int cluster, int row) {
    vec4 sum = vec4(0.0);
    for (int g = 0; g < ROW_VEC4S; g++) {
#if SHAPED
        vec4 e = vec4(0.0); // four coordinates of W (x - c); W is lower triangular
        for (int h = 0; h <= g; h++) {
            int at = cluster * CLUSTER_VEC4S + (1 + 4 * g) * ROW_VEC4S + h;
            e += offset_from(cluster, row, h) *
                 mat4(table_vec4(at), table_vec4(at + ROW_VEC4S), table_vec4(at + 2 * ROW_VEC4S),
                      table_vec4(at + 3 * ROW_VEC4S));
        }
#else
        vec4 e = offset_from(cluster, row, g);
#endif
        sum += e * e;
    }
    return (sum.x + sum.y) + (sum.z + sum.w);
}

// The row's part in one vec4 of the cluster's means: of x - c, or of a line of (x - c)(x - c)'.
vec4 fuzzy_term(int cluster, int row, int term, float share) {
    vec4 moment = share * offset_from(cluster, row, term % ROW_VEC4S);
    int a = term / ROW_VEC4S - 1;
    return a < 0 ? moment : moment * offset_from(cluster, row, a / 4)[a % 4];
}

// (least / dist2)^exponent. A row on a center has 1 there, and 0 elsewhere.
float ratio_power(float least, float dist2, float exponent) {
    if (dist2 == least) return 1.0;
    float ratio = min(least / dist2, 1.0);
    return ratio > 0.0 ? min(pow(ratio, exponent), 1.0) : 0.0;
}
