// sparse.glsl: a sparse row's distance to one center of a panel; src/library/engines/sparse/sparse.h explains
// quads and panels. Neighboring invocations share a row and take neighboring centers, so together
// they read each quad once, and each of its coordinates from one cache line.

#define BIND_STARTS BIND_WEIGHTS
#define BIND_COLUMNS BIND_LISTS
#define AT_WIDTH AT_CHOICE

BUFFER(BIND_STARTS) readonly buffer Starts { int starts[]; };  // each row's first quad
BUFFER(BIND_COLUMNS) readonly buffer Columns { ivec4 columns[]; };
BUFFER(BIND_POINTS) readonly buffer Values { vec4 values[]; };
BUFFER(BIND_CENTERS) readonly buffer Panel { float panel[]; };  // [column][u_width]

layout(location = AT_ROWS) uniform int u_rows;
layout(location = AT_PAGE) uniform ivec2 u_page;
layout(location = AT_WIDTH) uniform int u_width;

// Eight quads a step: their reads overlap, and the longest row stays within llvmpipe's loop limit.
#define QUADS 8
#define EACH_QUAD(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)

vec4 gather(ivec4 at) {
    return vec4(panel[at.x], panel[at.y], panel[at.z], panel[at.w]);
}

float sparse_dist2(int row, int center) {
    int last = starts[row + 1] - 1;
    vec4 sum = vec4(0.0);
    for (int first = starts[row]; first <= last; first += QUADS) {
        vec4 x[QUADS], c[QUADS];
#define READ(q)                       \
    x[q] = values[min(first + q, last)]; \
    c[q] = gather(columns[min(first + q, last)] * u_width + center);
        EACH_QUAD(READ)
#define ADD(q) sum = rule_add(sum, first + q <= last ? x[q] : vec4(0.0), c[q]);
        EACH_QUAD(ADD)
    }
    return rule_total(sum);
}
