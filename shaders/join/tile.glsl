// tile.glsl: which tuples a pixel of a window join stands for.
// A line of the tile has chosen a tuple at each step before u_step. Its pixels try the tuples of
// that step's window, one each.
// In:      u_lines (R32UI), for each line the position at each step, where that of u_step is the
//          first pixel's, and then the number of pixels.
uniform usampler2D u_lines;
uniform int u_step;

uint line_value(int column) {
    return texelFetch(u_lines, ivec2(column, int(gl_FragCoord.y)), 0).r;
}

bool in_window() {
    return uint(gl_FragCoord.x) < line_value(WAYS);
}

uint position_at(int step) {
    return line_value(step) + (step == u_step ? uint(gl_FragCoord.x) : 0u);
}
