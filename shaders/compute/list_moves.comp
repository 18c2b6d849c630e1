// list_moves.comp: lists the rows whose label differs from their old one, after the plain kernels.
// Work:    an invocation for each row.
// Out:     LIST_MOVED.
#include "compute/interface.glsl"
#include "compute/lists.glsl"

layout(local_size_x = 256) in;

void main() {
    int row = parts[u_part].first_row + int(gl_GlobalInvocationID.x);
    list_together(LIST_MOVED, row < parts[u_part].end_row && labels[row] != OLD_LABEL(row), row);
}
