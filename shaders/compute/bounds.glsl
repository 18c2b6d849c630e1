// bounds.glsl: what lets a pass skip the rule, and still give its label. docs/pruning.md derives
// each bound. Every slack has room for the driver's sqrt, and for the rounding of the lines here.

#define ROUNDING 5.9604644775390625e-8  // 2^-24
#define FLUSHED 7.888609052210118e-31   // 2^-100, more than all that underflow can lose
#define ROOT_SLACK (float(ROW_VEC4S / 2 + 32) * ROUNDING)  // the rule's error, in a distance
#define DOT_SLACK (float(41 * ROW_VEC4S / 8 + 32) * ROUNDING)  // the filter's, in |y|^2 + 2 |z|^2

// With y = row - origin and z = center - origin, a center's score is |z|^2 - 2 y.z.
BUFFER(BIND_FACTS) buffer Facts {
    int k;
    uint greatest_travel;     // float bits: the sum, over all updates, of the longest step of any center
    uint travel_by_turn[2];   // the same before and after an update, by turns
    vec4 origin[ROW_VEC4S];
    vec4 facts[];
};
#define NORM(c) facts[c].x             // |z|^2, less the center's share of the filter's error
#define TRAVEL(c) facts[c].y           // the sum of its own steps
#define NEIGHBORS(c) facts[k + (c)]    // xyz: three centers near it
#define GAPS(c) facts[2 * k + (c)]     // keys for the distances to those, ascending; w: to any other
#define SCALED(i) facts[3 * k + (i)]   // -2 z, laid out like the centers

// A row keeps its label as long as its key exceeds wear(label).
// The key of a row in LIST_CLOSE has a bit for each remainder, by LANES, of centers still in the race.
BUFFER(BIND_KEYS) buffer Keys { float keys[]; };
#define LANES 16
#define EVERY_LANE 65535.0

float wear(int center) {
    return TRAVEL(center) + uintBitsToFloat(greatest_travel);
}

// `margin` is how much nearer this center is, for certain, than every other.
float key_for(int center, float margin) {
    float key = (margin + wear(center)) * (1.0 - 8.0 * ROUNDING);
    return margin > 0.0 ? key : 0.0;
}

// Distances from the rule's dist2. One slack is for its error now, and one for its error later.
float at_most(float dist2) {
    return sqrt(dist2 + FLUSHED) * (1.0 + 2.0 * ROOT_SLACK);
}

float at_least(float dist2) {
    return sqrt(dist2) * (1.0 - 2.0 * ROOT_SLACK);
}

// Distances from a score, and the row's |y|^2.
float scored_at_most(float score, float row_norm, int center) {
    precise float error = DOT_SLACK * (row_norm + 4.25 * NORM(center)) + FLUSHED;
    precise float dist2 = (row_norm + score) + error;
    return sqrt(dist2) * (1.0 + ROOT_SLACK);
}

float scored_at_least(float score, float row_norm) {
    precise float dist2 = (row_norm + score) - (DOT_SLACK * row_norm + FLUSHED);
    return sqrt(max(dist2, 0.0)) * (1.0 - ROOT_SLACK);
}

// The least two values offered, and the first center to offer the least.
struct Podium {
    float least, second;
    int nearest;
};
#define EMPTY_PODIUM Podium(FAR, FAR, 0)

Podium offer(Podium podium, float value, int center) {
    return Podium(min(podium.least, value), min(podium.second, max(podium.least, value)),
                  value < podium.least ? center : podium.nearest);
}

// The score's next four terms, fused where the driver likes.
float add_products(float score, vec4 y, vec4 scaled) {
    return fma(y.w, scaled.w, fma(y.z, scaled.z, fma(y.y, scaled.y, fma(y.x, scaled.x, score))));
}
