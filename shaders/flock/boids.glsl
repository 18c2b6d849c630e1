// boids.glsl: how hard boids push each other away. src/library/methods/flock/boids.h is this file's twin.
const int BOID_RANGE = 1 << 11;

// `offset` is own position - the other's. The push falls as (1 - dist2 / range^2)^2.
ivec3 boid_push(ivec3 offset) {
    int dist2 = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
    int nearness = max(BOID_RANGE * BOID_RANGE - dist2, 0) >> 12;
    return ((nearness * nearness) >> 13) * offset;
}
