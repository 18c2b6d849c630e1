// assign.frag: the nearest center, with the depth test as argmin. Cao and Zhou 2007, Fig. 3.
// Draw:    one quad for each center j, in ascending order; one fragment for each point.
// In:      u_points, RGBA32F textures of four coordinates each, padded with zeros; u_center.
// Out:     depth = the least scaled squared distance so far; stencil = the j that gave it.
// State:   depth cleared to 1, or to 0 where no point is; GL_LESS, so ties keep the lower j;
//          stencil GL_ALWAYS with reference j, and GL_REPLACE where the depth test passes.
// Limits:  8 stencil bits hold 256 labels. Depth is clamped, so u_scale must bring it below 1.
//          With more textures than units, earlier passes leave their sum in a float target.
// Example: TEXTURE=2 FIRST_PASS=1 LAST_PASS=1
// Example: TEXTURE=3 FIRST_PASS=0 LAST_PASS=0
#include "common/rule.glsl"

uniform sampler2D u_points[TEXTURES];
uniform vec4 u_center[TEXTURES];

#if !FIRST_PASS
uniform sampler2D u_partial;
#endif
#if LAST_PASS
uniform float u_scale;
#else
layout(location = 0) out vec4 partial;
#endif

void main() {
    ivec2 point = ivec2(gl_FragCoord.xy);
#if FIRST_PASS
    vec4 sum = vec4(0.0);
#else
    vec4 sum = texelFetch(u_partial, point, 0);
#endif

#define ADD_TEXTURE(i) sum = rule_add(sum, texelFetch(u_points[i], point, 0), u_center[i]);
    EACH_TEXTURE(ADD_TEXTURE)

#if LAST_PASS
    gl_FragDepth = rule_total(sum) * u_scale;
#else
    partial = sum;
#endif
}
