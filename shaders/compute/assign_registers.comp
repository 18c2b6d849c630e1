// assign_registers.comp: the nearest center, for rows of up to 64 dimensions.
// Work:    an invocation keeps POINTS whole rows in registers. The workgroup brings the centers
//          through shared memory a tile at a time, and all its invocations read the same one at once.
// Out:     labels.
// Example: ROW_VEC4S=3 GROUP=3 POINT=4 TILE_CENTERS=64 PAGED=1
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/nearest.glsl"

#define WORKGROUP 256
layout(local_size_x = WORKGROUP) in;

shared vec4 tile[TILE_CENTERS * GROUPS];

void main() {
    int me = int(gl_LocalInvocationID.x);
    int first_row = u_first_row + int(gl_WorkGroupID.x) * WORKGROUP * POINTS + me;

    vec4 x[POINTS * GROUPS];
    float least[POINTS];
    int nearest[POINTS];
#define LOAD_GROUP(g) x[point * GROUPS + g] = points[row * GROUPS + g];
#define LOAD_POINT(p) {                                       \
        const int point = p;                                  \
        int row = min(first_row + p * WORKGROUP, u_rows - 1); \
        EACH_GROUP(LOAD_GROUP)                                \
        least[p] = FAR;                                       \
        nearest[p] = 0;                                       \
    }
    EACH_POINT(LOAD_POINT)

    for (int first = 0; first < u_page.y; first += TILE_CENTERS) {
        int count = min(TILE_CENTERS, u_page.y - first);
        barrier();  // the last tile has been read before it is overwritten
        for (int i = me; i < count * GROUPS; i += WORKGROUP) tile[i] = centers[first * GROUPS + i];
        barrier();  // this tile is written before it is read

        for (int j = 0; j < count; j++) {
            vec4 sum[POINTS];
#define ADD_POINT(p)                                   \
            sum[p] = group == 0 ? rule_start(x[p * GROUPS], c) \
                                : rule_add(sum[p], x[p * GROUPS + group], c);
#define ADD_GROUP(g) {                         \
                const int group = g;           \
                vec4 c = tile[j * GROUPS + g]; \
                EACH_POINT(ADD_POINT)          \
            }
            EACH_GROUP(ADD_GROUP)
#define KEEP_LEAST(p) {                                              \
                float dist2 = rule_total(sum[p]);                    \
                nearest[p] = dist2 < least[p] ? first + j : nearest[p]; \
                least[p] = min(least[p], dist2);                     \
            }
            EACH_POINT(KEEP_LEAST)
        }
    }

#define STORE(p) store_nearest(first_row + p * WORKGROUP, nearest[p], least[p]);
    EACH_POINT(STORE)
}
