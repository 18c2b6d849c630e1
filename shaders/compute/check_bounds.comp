// check_bounds.comp: lists the rows whose bounds no longer prove their label. It reads no coordinates.
// Work:    an invocation for four rows.
// Out:     LIST_OPEN.
// Example: ROW_VEC4S=7
#include "compute/interface.glsl"
#include "compute/lists.glsl"
#include "compute/bounds.glsl"

layout(local_size_x = 256) in;
layout(location = AT_CHOICE) uniform bool u_limits_hold;

int in_doubt(int row) {
    int last = parts[u_part].end_row - 1;
    bool proven = limits[min(row, last)] > total_drift(max(labels[min(row, last)], 0));
    return int(row <= last && !(proven && u_limits_hold));
}

void main() {
    int first = parts[u_part].first_row + 4 * int(gl_GlobalInvocationID.x);
    ivec4 doubted = ivec4(in_doubt(first), in_doubt(first + 1), in_doubt(first + 2), in_doubt(first + 3));
    int place = extend_list_together(LIST_OPEN, doubted.x + doubted.y + doubted.z + doubted.w);
    for (int i = 0; i < 4; i++)
        if (doubted[i] != 0) listed[place++] = first + i;
}
