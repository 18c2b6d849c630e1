// gather.frag: copies four coordinates of some of a tile's rows into a list, [group][row].
// Draw:    one quad for each of the points' textures, over the lines that its run of elements meets.
// Example: LINE=1024
uniform sampler2D u_points;
uniform ivec4 u_run;  // its first element, its length, its first row in the tile, the tile's width

layout(location = 0) out vec4 filled;

void main() {
    int row = int(gl_FragCoord.y) * LINE + int(gl_FragCoord.x) - u_run.x;
    if (row < 0 || row >= u_run.y) discard;
    row += u_run.z;
    filled = texelFetch(u_points, ivec2(row % u_run.w, row / u_run.w), 0);
}
