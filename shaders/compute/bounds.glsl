// bounds.glsl: what lets a pass skip the rule, and still give its label. Each bound is derived in
// docs/internals/pruning.md. Every slack has room for the driver's sqrt, and for the rounding of the lines here.

#define ROUNDING 5.9604644775390625e-8                         // 2^-24
#define UNDERFLOW_SLACK 7.888609052210118e-31                  // 2^-100, more than all that underflow can lose
#define ROOT_SLACK (float(ROW_VEC4S / 2 + 32) * ROUNDING)      // the rule's error, in a distance
#define DOT_SLACK (float(41 * ROW_VEC4S / 8 + 32) * ROUNDING)  // the filter's, in |y|^2 + 2 |z|^2

#define ALL_CENTERS MAX_GROUPS

// With y = row - origin and z = center - origin, a center's score is |z|^2 - 2 y.z.
BUFFER(BIND_CENTER_TABLE) buffer CenterTable {
    int k;
    // Float bits: the sum, over all updates, of the longest step in each group of centers, and in all.
    uint greatest_drift[MAX_GROUPS + 1];
    uint drift_by_turn[2][MAX_GROUPS + 1];  // the same before and after an update, by turns
    vec4 origin[ROW_VEC4S];
    vec4 center_table[];
};
#define NORM(c) center_table[c].x        // |z|^2, less the center's share of the filter's error
#define DRIFT(c) center_table[c].y       // the sum of its own steps
#define PLACE(c) int(center_table[c].z)  // where it stands, when the centers are lined up by group
#define MEMBER(p) int(center_table[p].w) // the center at that place
#define SCALED(i) center_table[k + (i)]  // -2 z, laid out like the centers

// A row keeps its label as long as its drift limit exceeds total_drift(label).
// Center c is in *slice* c % SLICES. In place of a limit, a row of LIST_CLOSE has a bit for each
// slice that may hold its nearest center.
BUFFER(BIND_LIMITS) buffer DriftLimits { float limits[]; };
#define SLICES 16
#define EVERY_SLICE 65535.0

float total_drift(int center) {
    return DRIFT(center) + uintBitsToFloat(greatest_drift[ALL_CENTERS]);
}

// `margin` is how much nearer this center is, for certain, than every other.
float drift_limit(int center, float margin) {
    float limit = (margin + total_drift(center)) * (1.0 - 8.0 * ROUNDING);
    return margin > 0.0 ? limit : 0.0;
}

// Distances from the rule's dist2. One slack is for its error now, and one for its error later.
float upper_bound(float dist2) {
    return sqrt(dist2 + UNDERFLOW_SLACK) * (1.0 + 2.0 * ROOT_SLACK);
}

float lower_bound(float dist2) {
    return sqrt(dist2) * (1.0 - 2.0 * ROOT_SLACK);
}

// Distances from a score, and the row's |y|^2.
float score_upper_bound(float score, float row_norm, float center_norm) {
    precise float error = DOT_SLACK * (row_norm + 4.25 * center_norm) + UNDERFLOW_SLACK;
    precise float dist2 = fence(row_norm + score) + fence(error);
    return sqrt(dist2) * (1.0 + ROOT_SLACK);
}

float score_lower_bound(float score, float row_norm) {
    precise float dist2 = fence(row_norm + score) - fence(DOT_SLACK * row_norm + UNDERFLOW_SLACK);
    return sqrt(max(dist2, 0.0)) * (1.0 - ROOT_SLACK);
}

// The inverse: a center whose score exceeds this is farther than `upper`.
float score_beyond(float upper, float row_norm) {
    precise float dist2 = fence(upper * upper * (1.0 + 3.0 * ROOT_SLACK));
    precise float score = fence(dist2 + fence(DOT_SLACK * row_norm + UNDERFLOW_SLACK)) - row_norm;
    return score;
}

// The least two values offered, and the first center to offer the least.
struct BestTwo {
    float least, second;
    int nearest;
};
#define NONE_YET BestTwo(FAR, FAR, 0)

BestTwo offer(BestTwo best, float value, int center) {
    return BestTwo(min(best.least, value), min(best.second, max(best.least, value)),
                  value < best.least ? center : best.nearest);
}

// The score's next four terms, fused where the driver likes.
float add_products(float score, vec4 y, vec4 scaled) {
    return fma(y.w, scaled.w, fma(y.z, scaled.z, fma(y.y, scaled.y, fma(y.x, scaled.x, score))));
}
