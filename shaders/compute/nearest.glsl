// nearest.glsl: what the assignment kernels read and write. With several pages of centers, each
// page's dispatch starts from the best of those before it.

BUFFER(BIND_POINTS) readonly buffer Points { vec4 points[]; };
BUFFER(BIND_CENTERS) readonly buffer Centers { vec4 centers[]; };
BUFFER(BIND_LABELS) writeonly buffer Labels { int labels[]; };
#if PAGED
BUFFER(BIND_DIST2) buffer Dist2 { float least_so_far[]; };
#endif

layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_FIRST_ROW) uniform int u_first_row;
layout(location = AT_PAGE) uniform ivec2 u_page;

// `center` is the row's nearest in this page.
void store_nearest(int row, int center, float dist2) {
    if (row >= u_rows) return;
#if PAGED
    if (u_page.x > 0 && least_so_far[row] <= dist2) return;
    least_so_far[row] = dist2;
#endif
    labels[row] = u_page.x + center;
}
