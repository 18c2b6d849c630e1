// cells.glsl: a grid over rows of up to four dimensions, and for each cell the list of the centers
// that can be nearest anywhere in it. src/library/engines/compute/cells.h is its twin.

#define SIDE (1 << SIDE_BITS)  // cells along each of the AXES
#define CELLS (1 << (SIDE_BITS * AXES))
#define SHORT_LIST 7

BUFFER(BIND_CENTERS) readonly buffer Centers { vec4 centers[]; };
layout(location = AT_PAGE) uniform ivec2 u_page;
#define K u_page.y

// A cell is eight numbers of 16 bits: its list's length, and then a short list itself. A longer one
// is in long_lists[], from the cell's y on. Lists ascend, and long_lists[] begins with that of all centers.
BUFFER(BIND_CENTER_TABLE) buffer Grid {
    uint long_entries, lengths, unused[2];
    float edges[AXES * 2 * SIDE];  // SIDE + 1 for each axis, ascending
    uvec4 cells[CELLS];
    int long_lists[];
};
#define EDGE(axis, i) edges[(axis) * 2 * SIDE + (i)]
#define ALL_CENTERS uvec4(K, 0, 0, 0)

// `place` counts cells along each axis, and is 0 beyond the last axis.
int cell_at(ivec4 place) {
    return ((place.w * SIDE + place.z) * SIDE + place.y) * SIDE + place.x;
}
