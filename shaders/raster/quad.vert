// quad.vert: a quad over the whole viewport, so that each point's pixel gets one fragment.
// Draw:    a triangle strip of four vertices, without attributes.
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
