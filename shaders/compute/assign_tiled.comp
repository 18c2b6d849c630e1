// assign_tiled.comp: the nearest center, for wide rows, tiled like a matrix product.
// Work:    a 16 x 16 workgroup takes 16 POINTS rows against 16 CENTERS centers at a time. Both come
//          through shared memory in slabs of SLAB vec4s. An invocation keeps POINTS x CENTERS of the
//          rule's sums in registers, so each value that it reads serves several of them.
// Out:     labels.
// Example: ROW_VEC4S=33 POINT=4 CENTER=2 PAGED=0
#include "common/rule.glsl"
#include "compute/interface.glsl"
#include "compute/nearest.glsl"

#define SIDE 16
#define SLAB 8
#define TILE_ROWS (SIDE * POINTS)
#define TILE_CENTERS (SIDE * CENTERS)
#define PITCH (SLAB + 1)  // an odd pitch spreads the rows over the memory banks
layout(local_size_x = 256) in;  // SIDE x SIDE

shared vec4 row_slab[TILE_ROWS * PITCH];
shared vec4 center_slab[TILE_CENTERS * PITCH];
shared float lane_least[TILE_ROWS * (SIDE + 1)];
shared int lane_nearest[TILE_ROWS * (SIDE + 1)];

// Places beyond the last row or center repeat it; a repeated center loses its tie.
void load_slabs(int first_row, int first_center, int first_group) {
    int g = int(gl_LocalInvocationID.x) % SLAB;
    int group = min(first_group + g, ROW_VEC4S - 1);
    for (int i = int(gl_LocalInvocationID.x) / SLAB; i < TILE_ROWS; i += SIDE * SIDE / SLAB) {
        row_slab[i * PITCH + g] = points[min(first_row + i, u_rows - 1) * ROW_VEC4S + group];
        if (i < TILE_CENTERS)
            center_slab[i * PITCH + g] = centers[min(first_center + i, u_page.y - 1) * ROW_VEC4S + group];
    }
}

// The least of the SIDE invocations that shared a row, and the lowest center on a tie.
void store_row(int first_row, int row) {
    float least = FAR;
    int nearest = 0;
    for (int i = row * (SIDE + 1); i < row * (SIDE + 1) + SIDE; i++)
        if (lane_least[i] < least || (lane_least[i] == least && lane_nearest[i] < nearest)) {
            least = lane_least[i];
            nearest = lane_nearest[i];
        }
    store_nearest(first_row + row, nearest, least);
}

void main() {
    int me = int(gl_LocalInvocationID.x);
    int my_row = me / SIDE;
    int my_center = me % SIDE;
    int first_row = u_first_row + int(gl_WorkGroupID.x) * TILE_ROWS;

    float least[POINTS];
    int nearest[POINTS];
#define BEGIN_POINT(p) least[p] = FAR; nearest[p] = 0;
    EACH_POINT(BEGIN_POINT)

    for (int first = 0; first < u_page.y; first += TILE_CENTERS) {
        vec4 sum[CENTERS * POINTS];
#define CLEAR_SUM(p) sum[center * POINTS + p] = vec4(0.0);
#define CLEAR_CENTER(j) { const int center = j; EACH_POINT(CLEAR_SUM) }
        EACH_CENTER(CLEAR_CENTER)

        for (int first_group = 0; first_group < ROW_VEC4S; first_group += SLAB) {
            barrier();  // the last slabs have been read before they are overwritten
            load_slabs(first_row, first, first_group);
            barrier();  // these slabs are written before they are read
            for (int g = 0; g < min(SLAB, ROW_VEC4S - first_group); g++) {
                vec4 x[POINTS];
#define LOAD_POINT(p) x[p] = row_slab[(my_row + p * SIDE) * PITCH + g];
                EACH_POINT(LOAD_POINT)
#define ADD_POINT(p) sum[center * POINTS + p] = rule_add(sum[center * POINTS + p], x[p], c);
#define ADD_CENTER(j) {                                                     \
                    const int center = j;                                   \
                    vec4 c = center_slab[(my_center + j * SIDE) * PITCH + g]; \
                    EACH_POINT(ADD_POINT)                                   \
                }
                EACH_CENTER(ADD_CENTER)
            }
        }

#define KEEP_LEAST(p) {                                                                  \
            float dist2 = rule_total(sum[center * POINTS + p]);                          \
            nearest[p] = dist2 < least[p] ? first + my_center + center * SIDE : nearest[p]; \
            least[p] = min(least[p], dist2);                                             \
        }
#define OFFER_CENTER(j) { const int center = j; EACH_POINT(KEEP_LEAST) }
        EACH_CENTER(OFFER_CENTER)
    }

#define SHARE_POINT(p)                                                     \
    lane_least[(my_row + p * SIDE) * (SIDE + 1) + my_center] = least[p]; \
    lane_nearest[(my_row + p * SIDE) * (SIDE + 1) + my_center] = nearest[p];
    EACH_POINT(SHARE_POINT)
    barrier();  // every invocation's best is written before rows are settled
    if (me < TILE_ROWS) store_row(first_row, me);
}
