// boids.frag: what each boid sees: the pushes of all others, and where its kin are and are going.
// Draw:    one quad for each step; one fragment for each boid.
// In:      u_state (RGBA32I), the lines of positions and then those of velocities; u_starts and
//          u_members (R32I), each boid's list of kin.
// Out:     three RGBA32I targets of sums.
// State:   no depth or stencil buffer.
// Example: BOID_LINE=128 KIN_LINE=1024
#include "flock/boids.glsl"

uniform isampler2D u_state, u_starts, u_members;
uniform int u_boids;

layout(location = 0) out ivec4 seen_pushes;
layout(location = 1) out ivec4 seen_positions;
layout(location = 2) out ivec4 seen_velocities;

ivec3 state(int at) {
    return texelFetch(u_state, ivec2(uint(at) % uint(BOID_LINE), uint(at) / uint(BOID_LINE)), 0).xyz;
}

int entry(isampler2D list, int at) {
    return texelFetch(list, ivec2(uint(at) % uint(KIN_LINE), uint(at) / uint(KIN_LINE)), 0).x;
}

void main() {
    int boid = int(gl_FragCoord.y) * BOID_LINE + int(gl_FragCoord.x);
    if (boid >= u_boids) discard;
    int plane = textureSize(u_state, 0).y / 2 * BOID_LINE;
    ivec3 position = state(boid);
    ivec3 velocity = state(plane + boid);

    ivec3 pushes = ivec3(0);
    for (int other = 0; other < u_boids; other++) pushes += boid_push(position - state(other));

    ivec3 positions = ivec3(0);
    ivec3 velocities = ivec3(0);
    for (int at = entry(u_starts, boid), end = entry(u_starts, boid + 1); at < end; at++) {
        int other = entry(u_members, at);
        positions += state(other) - position;
        velocities += state(plane + other) - velocity;
    }
    seen_pushes = ivec4(pushes, 0);
    seen_positions = ivec4(positions, 0);
    seen_velocities = ivec4(velocities, 0);
}
