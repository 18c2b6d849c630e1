// list_moves.comp: lists the rows whose label differs from their old one, after the plain kernels.
// Work:    an invocation for four rows.
// Out:     LIST_MOVED.
#include "compute/interface.glsl"
#include "compute/lists.glsl"

layout(local_size_x = 256) in;

int has_moved(int row) {
    int last = parts[u_part].end_row - 1;
    bool differs = labels[min(row, last)] != OLD_LABEL(min(row, last));
    return int(row <= last && differs);
}

void main() {
    int first = parts[u_part].first_row + 4 * int(gl_GlobalInvocationID.x);
    ivec4 moved = ivec4(has_moved(first), has_moved(first + 1), has_moved(first + 2), has_moved(first + 3));
    int place = extend_list_together(LIST_MOVED, moved.x + moved.y + moved.z + moved.w);
    for (int i = 0; i < 4; i++)
        if (moved[i] != 0) listed[place++] = first + i;
}
