// reach.comp: extends each row's sum of weight * distance, and its least and greatest dist2, by some
//          more centers, in their order.
// Work:    an invocation for each row, against CENTERS centers in each reading of it.
// Out:     sums, least and greatest, which borrow the bindings that this pass has no use for.
// Example: ROW_VEC4S=2 CENTER=8
// Example: ROW_VEC4S=2 CENTER=8 METRIC=1
// Example: ROW_VEC4S=2 CENTER=8 METRIC=2
// Example: ROW_VEC4S=2 CENTER=8 METRIC=3
#include "common/root.glsl"
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/distance.glsl"

layout(local_size_x = 256) in;

BUFFER(BIND_SUMS) readonly buffer CenterWeights { float center_weights[]; };
BUFFER(BIND_LABELS) buffer Sums { float sums[]; };
BUFFER(BIND_LISTS) buffer Least { float least[]; };
BUFFER(BIND_DIST2) buffer Greatest { float greatest[]; };
layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_PAGE) uniform ivec2 u_page;

// `reach` is (sum, least, greatest).
vec3 extended(vec3 reach, int center, float dist2) {
    if (center >= u_page.y) return reach;
    float apart = METRIC == EUCLIDEAN ? exact_sqrt(dist2) : dist2;
    precise float sum = reach.x + center_weights[center] * apart;
    return vec3(sum, min(reach.y, dist2), max(reach.z, dist2));
}

void main() {
    int row = int(gl_GlobalInvocationID.x);
    if (row >= u_rows) return;
    vec3 reach = vec3(sums[row], least[row], greatest[row]);
    for (int first = 0; first < u_page.y; first += CENTERS) {
        vec4 sum[CENTERS];
#define CLEAR(j) sum[j] = vec4(0.0);
        EACH_CENTER(CLEAR)
        for (int g = 0; g < ROW_VEC4S; g++) {
            vec4 x = points[row * ROW_VEC4S + g];
#define ADD(j) sum[j] = rule_add(sum[j], x, centers[min(first + j, u_page.y - 1) * ROW_VEC4S + g]);
            EACH_CENTER(ADD)
        }
#define EXTEND(j) reach = extended(reach, first + j, rule_total(sum[j]));
        EACH_CENTER(EXTEND)
    }
    sums[row] = reach.x;
    least[row] = reach.y;
    greatest[row] = reach.z;
}
