// boids.comp: what each boid sees: the pushes of all others, and where its kin are and are going.
// Work:    an invocation for each boid. The others pass through shared memory, a line at a time.
// In:      state, a plane of positions and one of velocities; each boid's list of kin.
// Out:     sight, three planes of integer sums.
// Example: BOID_LINE=128
#include "flock/boids.glsl"

layout(local_size_x = BOID_LINE) in;

layout(std430, binding = 0) readonly buffer State { ivec4 state[]; };
layout(std430, binding = 1) readonly buffer Starts { int starts[]; };
layout(std430, binding = 2) readonly buffer Members { int members[]; };
layout(std430, binding = 3) writeonly buffer Sight { ivec4 sight[]; };
layout(location = 0) uniform int u_boids;

shared ivec4 line[BOID_LINE];

void main() {
    int boid = int(gl_GlobalInvocationID.x);
    int lane = int(gl_LocalInvocationID.x);
    int plane = int(gl_NumWorkGroups.x) * BOID_LINE;
    ivec3 position = state[boid].xyz;
    ivec3 velocity = state[plane + boid].xyz;

    ivec3 pushes = ivec3(0);
    for (int first = 0; first < u_boids; first += BOID_LINE) {
        line[lane] = state[first + lane];
        barrier(); // the line is written before it is read
        int count = min(BOID_LINE, u_boids - first);
        for (int j = 0; j < count; j++) pushes += boid_push(position - line[j].xyz);
        barrier(); // and read before the next is written
    }
    if (boid >= u_boids) return;

    ivec3 positions = ivec3(0);
    ivec3 velocities = ivec3(0);
    for (int at = starts[boid], end = starts[boid + 1]; at < end; at++) {
        int other = members[at];
        positions += state[other].xyz - position;
        velocities += state[plane + other].xyz - velocity;
    }
    sight[boid] = ivec4(pushes, 0);
    sight[plane + boid] = ivec4(positions, 0);
    sight[2 * plane + boid] = ivec4(velocities, 0);
}
