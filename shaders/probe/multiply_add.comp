// multiply_add.comp: nothing but arithmetic, for the compute rate of `glcluster bench`.
// Work:    an invocation runs 16 independent chains of STEPS multiply-adds.
// Out:     totals[i] grows by the sum of the chains' ends. The host sets both uniforms to 1, which
//          the compiler cannot know, so every value is a small integer, exact fused or not.
// Example: STEPS=256
layout(local_size_x = 256) in;

layout(std430, binding = 0) buffer Totals { uint totals[]; };
layout(location = 0) uniform float u_factor;
layout(location = 1) uniform float u_term;

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec4 a = float(i % 1000u) + vec4(0.0, 1.0, 2.0, 3.0);
    vec4 b = a + 4.0, c = a + 8.0, d = a + 12.0;
    for (int turn = 0; turn < STEPS; turn++) {
        a = a * u_factor + u_term;
        b = b * u_factor + u_term;
        c = c * u_factor + u_term;
        d = d * u_factor + u_term;
    }
    totals[i] += uint(dot(a + b + c + d, vec4(1.0)));
}
