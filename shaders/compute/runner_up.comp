// runner_up.comp: each row's nearest center but the one that it is labeled with.
// Work:    an invocation for each row, against CENTERS centers in each reading of it. A page starts
//          from the best of those before it.
// Out:     seconds, and their dist2 in least.
// Example: ROW_VEC4S=2 CENTER=8
#include "common/rule.glsl"
#include "compute/interface.glsl"

layout(local_size_x = 256) in;

BUFFER(BIND_POINTS) readonly buffer Points { vec4 points[]; };
BUFFER(BIND_CENTERS) readonly buffer Centers { vec4 centers[]; };
BUFFER(BIND_LABELS) readonly buffer Labels { int labels[]; };
BUFFER(BIND_LISTS) buffer Seconds { int seconds[]; };
BUFFER(BIND_DIST2) buffer Least { float least[]; };
layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_PAGE) uniform ivec2 u_page;

void main() {
    int row = int(gl_GlobalInvocationID.x);
    if (row >= u_rows) return;
    int winner = labels[row];
    int second = u_page.x == 0 ? 0 : seconds[row];
    float best = u_page.x == 0 ? FAR : least[row];
    for (int first = 0; first < u_page.y; first += CENTERS) {
        // Past the page's end its last center is met again, which changes nothing.
#define IN_PAGE(j) min(first + j, u_page.y - 1)
        vec4 sum[CENTERS];
#define CLEAR(j) sum[j] = vec4(0.0);
        EACH_CENTER(CLEAR)
        for (int g = 0; g < ROW_VEC4S; g++) {
            vec4 x = points[row * ROW_VEC4S + g];
#define ADD(j) sum[j] = rule_add(sum[j], x, centers[IN_PAGE(j) * ROW_VEC4S + g]);
            EACH_CENTER(ADD)
        }
#define COMPETE(j) {                                               \
            int center = u_page.x + IN_PAGE(j);                    \
            float dist2 = center == winner ? FAR : rule_total(sum[j]); \
            second = dist2 < best ? center : second;               \
            best = min(best, dist2);                               \
        }
        EACH_CENTER(COMPETE)
    }
    seconds[row] = second;
    least[row] = best;
}
