// soft.comp: one pass of common/soft.glsl, with an invocation for each element of its array.
// Order:   a barrier follows each pass, since the next reads what it wrote.
// Example: PASS=0 FUZZY=0 GROUPS=2 FORM=1 SPAN=64 FOLD=64
// Example: PASS=1 FUZZY=1 GROUPS=2 FORM=2 SPAN=64 FOLD=64
// Example: PASS=3 FUZZY=1 GROUPS=1 FORM=0 SPAN=64 FOLD=64
// Example: PASS=4 FUZZY=0 GROUPS=2 FORM=2 SPAN=64 FOLD=64
layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Whitened { vec4 whitened[]; };
layout(std430, binding = 1) readonly buffer Costs { float costs[]; };
layout(std430, binding = 2) readonly buffer Normalizers { vec4 normalizers[]; };
layout(std430, binding = 3) readonly buffer Shares { float shares[]; };
layout(std430, binding = 4) readonly buffer Either { vec4 components_or_moments[]; };
#if PASS == 1 || PASS == 3
layout(std430, binding = 5) writeonly buffer Filled { float filled[]; };
#else
layout(std430, binding = 5) writeonly buffer Filled { vec4 filled[]; };
#endif
layout(std430, binding = 6) readonly buffer Points { vec4 points[]; };
layout(std430, binding = 7) readonly buffer Weights { float weights[]; };

uniform int u_offset; // of the batch in its chunk

#define WHITENED(i) whitened[i]
#define COSTS(i) costs[i]
#define NORMALIZERS(i) normalizers[i]
#define SHARES(i) shares[i]
#define MOMENTS(i) components_or_moments[i]
#define COMPONENTS(i) components_or_moments[i]
#define WEIGHT(row) weights[u_offset + row]
#define POINT(row, group) points[(u_offset + row) * GROUPS + group]

#include "common/soft.glsl"

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < u_elements) filled[i] = element(i);
}
