// mixture.comp: one pass of common/mixture.glsl, with an invocation for each element of its array.
// Order:   a barrier follows each pass, since the next reads what it wrote.
// Example: PASS=0 FULL=1 LINE=1024 SPAN=64 FOLD=64
// Example: PASS=4 FULL=0 LINE=1024 SPAN=64 FOLD=64
layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer White { vec4 white[]; };
layout(std430, binding = 1) readonly buffer Densities { vec4 densities[]; };
layout(std430, binding = 2) readonly buffer Verdicts { vec4 verdicts[]; };
layout(std430, binding = 3) readonly buffer Shares { vec4 shares[]; };
layout(std430, binding = 4) readonly buffer Either { vec4 gaussians_or_moments[]; };
layout(std430, binding = 5) writeonly buffer Filled { vec4 filled[]; };
layout(std430, binding = 6) readonly buffer Points { vec4 points[]; };
layout(std430, binding = 7) readonly buffer Weights { vec4 weights[]; };

uniform int u_offset;  // of the batch in its chunk

#define WHITE(i) white[i]
#define DENSITIES(i) densities[i]
#define VERDICTS(i) verdicts[i]
#define SHARES(i) shares[i]
#define MOMENTS(i) gaussians_or_moments[i]
#define GAUSSIANS(i) gaussians_or_moments[i]
#define WEIGHTS(i) weights[i]
#define POINT(row, group) points[(u_offset + row) * u_groups + group]

#include "common/mixture.glsl"

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < u_elements) filled[i] = element(i);
}
