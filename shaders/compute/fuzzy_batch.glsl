// fuzzy_batch.glsl: what both passes of fuzzy c-means see: a batch of a chunk's rows.

layout(std430, binding = 0) restrict readonly buffer Points { vec4 points[]; };
layout(std430, binding = 2) restrict readonly buffer Table { vec4 table[]; };
layout(std430, binding = 3) restrict buffer Shares { float shares[]; }; // [cluster][row]

layout(location = 0) uniform int u_rows;
layout(location = 1) uniform int u_first_row;

vec4 point_vec4(int row, int g) { return points[(u_first_row + row) * ROW_VEC4S + g]; }
vec4 table_vec4(int index) { return table[index]; }
