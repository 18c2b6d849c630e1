/* The engine's part in flocking: what each boid sees of the others. It is all integers, so every
 * engine has the same sums in whatever order it adds. shaders/flock/boids.glsl is this file's
 * twin.
 *
 * The conventions of engine.h hold here too. */
#ifndef GLC_METHODS_FLOCK_BOIDS_H
#define GLC_METHODS_FLOCK_BOIDS_H

#include "library/engines/engine.h"

#include <glcluster/flock.h>

enum {
    GLC_BOID_RANGE = 1 << 11,           /* boids that are nearer push each other away */
    GLC_BOID_WALL = 4 * GLC_BOID_RANGE, /* no coordinate is greater in magnitude */
    GLC_BOID_FULL_PUSH = 128,           /* the strength of a push from no distance */
    GLC_BOID_CHOICES = 24,              /* the kin that a boid may choose */
    GLC_BOID_LINE = 128,                /* boids in a workgroup, and in a line of a texture */
    GLC_KIN_LINE = 1024                 /* kin in a line of a texture */
};

/* A push times its offset is below 76,000, so that 28,000 of them fit in 32 bits. A boid's loops
 * take fewer than 2 n + 1,000 steps, where llvmpipe allows 65,535. */
_Static_assert(GLC_MAX_FLOCK_ROWS <= 28000, "the sums of pushes could overflow");
_Static_assert(2 * GLC_BOID_CHOICES * GLC_MAX_FLOCK_ROWS <= GLC_KIN_LINE * GLC_KIN_LINE,
               "the kin must fit in the smallest texture of OpenGL 3.3");

/* Falls smoothly from GLC_BOID_FULL_PUSH to 0 at the range, as (1 - dist2 / range^2)^2. */
static inline int32_t glc_boid_push(int32_t dist2) {
    const int32_t inside = GLC_BOID_RANGE * GLC_BOID_RANGE - dist2;
    const int32_t nearness = (inside > 0 ? inside : 0) >> 12;
    return (nearness * nearness) >> 13;
}

/* Who follows whom: boid i's kin are members[starts[i]] to members[starts[i + 1] - 1]. */
typedef struct glc_kin {
    size_t n;
    int32_t *starts, *members; /* both padded with zeros to whole lines of GLC_KIN_LINE */
} glc_kin;

static inline size_t glc_kin_padded(size_t count) {
    return glc_div_up(count + 1, GLC_KIN_LINE) * GLC_KIN_LINE;
}

/* x, y, z and a word of padding: a texel. */
typedef int32_t glc_boid_vector[4];

/* The state and the sight are *planes* of vectors, one for each boid, padded to whole lines. */
enum { GLC_BOID_POSITION, GLC_BOID_VELOCITY, GLC_STATE_PLANES };
enum {
    GLC_SEEN_PUSHES,     /* over all boids: push x (own position - theirs) */
    GLC_SEEN_POSITIONS,  /* over its kin: their position - own */
    GLC_SEEN_VELOCITIES, /* over its kin: their velocity - own */
    GLC_SIGHT_PLANES
};

static inline size_t glc_boid_plane(size_t n) {
    return glc_div_up(n, GLC_BOID_LINE) * GLC_BOID_LINE;
}

/* Each engine's own struct begins with this one. */
typedef struct glc_boids {
    glc_context *ctx;
    const glc_kin *kin; /* the host's copy, which outlives the boids */
} glc_boids;

typedef struct glc_boids_ops {
    glc_status (*create)(glc_context *ctx, const glc_kin *kin, glc_boids **out);
    void (*destroy)(glc_boids *boids);
    /* The sight's padding is undefined afterwards. */
    glc_status (*look)(glc_boids *boids, const glc_boid_vector *state, glc_boid_vector *sight);
} glc_boids_ops;

extern const glc_boids_ops glc_raster_boids_ops, glc_compute_boids_ops, glc_cpu_boids_ops;

static inline const glc_boids_ops *glc_boids_on(const glc_engine_ops *engine) {
    if (engine->id == GLC_ENGINE_RASTER) return &glc_raster_boids_ops;
    return engine->id == GLC_ENGINE_COMPUTE ? &glc_compute_boids_ops : &glc_cpu_boids_ops;
}

/* Calls `look`, and rechecks a sample of what a GPU answers. */
glc_status glc_boids_look(const glc_boids_ops *ops, glc_boids *boids, const glc_boid_vector *state,
                          glc_boid_vector *sight);

/* Whether the compute engine would finish this flight before the cpu engine. It may open the
 * context's GPU, so call it before entering. */
bool glc_flock_suits_gpu(glc_context *ctx, size_t n, size_t steps);

#endif
