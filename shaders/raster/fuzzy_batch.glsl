// fuzzy_batch.glsl: what the passes of fuzzy c-means see. Every texture is one long list, folded
// into lines of 1,024 texels, and a fragment computes one entry of its target's list.
// State:   no depth or stencil buffer.

uniform sampler2D u_points, u_weights, u_table, u_input, u_second_input;
uniform int u_first_row, u_rows; // the batch, within its page of points
uniform ivec2 u_steps;           // in that page, to the next row and to a row's next vec4
uniform int u_entries;           // of the target

vec4 entry(sampler2D list, int index) { return texelFetch(list, ivec2(index & 1023, index >> 10), 0); }
int own_index() { return int(gl_FragCoord.y) * 1024 + int(gl_FragCoord.x); }

vec4 point_vec4(int row, int g) {
    return entry(u_points, (u_first_row + row) * u_steps.x + g * u_steps.y);
}
vec4 table_vec4(int index) { return entry(u_table, index); }

layout(location = 0) out vec4 result;
