// flat.frag: a quad at one depth, to find the pixel that holds it. Cao and Zhou 2007, section 4.3.2.
// Draw:    one quad, after assign.frag has left each row's distance in the depth buffer.
// Out:     stencil = 1 at the rows whose depth is u_depth.
// State:   GL_EQUAL; stencil GL_REPLACE where the depth test passes. A vertex's z would not do,
//          since the viewport transform rounds it.
uniform float u_depth;

void main() {
    gl_FragDepth = u_depth;
}
