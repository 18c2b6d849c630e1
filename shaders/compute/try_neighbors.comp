// try_neighbors.comp: labels a row whose bounds failed, from its own center and at most three others, when the
//          triangle inequality puts all the rest farther away.
// Work:    an invocation for each row of LIST_FAILED.
// Out:     labels, drift limits and LIST_MOVED; LIST_OPEN for the rows that it cannot prove.
// Example: ROW_VEC4S=32
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"
#include "compute/lists.glsl"
#include "compute/bounds.glsl"

layout(local_size_x = 256) in;

// A neighbor beyond twice the row's distance cannot win, but just beyond it leaves a thin margin.
#define WORTH_MEASURING 2.25

// The row's label, or -1.
int prove(int row) {
    int own = labels[row];
    if (own < 0) return -1;
    BestTwo best = BestTwo(row_dist2(row, own), FAR, own);
    float upper = upper_bound(best.least);
    vec4 gaps = GAPS(own) - total_drift(own), who = NEIGHBORS(own);
    if (gaps.w <= 2.0 * upper) return -1;
    for (int i = 0; i < 3 && gaps.x < WORTH_MEASURING * upper; i++) {
        best = offer(best, row_dist2(row, int(who.x)), int(who.x));
        gaps = gaps.yzww;
        who = who.yzww;
    }
    float margin = min(lower_bound(best.second), gaps.x - upper) - upper_bound(best.least);
    limits[row] = drift_limit(best.nearest, margin);
    return margin > 0.0 ? best.nearest : -1;
}

void main() {
    int entry = int(gl_GlobalInvocationID.x);
    bool mine = entry < LIST(LIST_FAILED).count;
    int row = mine ? listed[LIST(LIST_FAILED).start + entry] : 0;
    int label = mine ? prove(row) : -1;
    list_together(LIST_MOVED, label >= 0 && relabel(row, label), row);
    list_together(LIST_OPEN, mine && label < 0, row);
}
