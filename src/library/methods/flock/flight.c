/* Reynolds's three rules, as Cui, Charles and Potok (2012) apply them to documents: every boid
 * *separates* from those near it, and *aligns* and *coheres* with its kin alone.
 *
 *     v = INERTIA v + separation + alignment + cohesion + wander;   p = p + v
 *
 * The survey that we follow gives no constants but the 15% of random motion. Ours depart from it in
 * two ways, without which a topic ends as several flocks that never meet:
 * - Kin see each other at any distance.
 * - Boids fly in three dimensions, where flocks can pass each other.
 *
 * The engine sums what each boid sees, in integers. The steering is here, for all engines. */
#include "library/methods/flock/flight.h"

#include "library/core/math/random.h"

#include <math.h>
#include <stdlib.h>

/* Lengths are in ranges of a push, and times in steps. */
#define INERTIA 0.75
#define SEPARATION 1.0 /* at the end; it grows from 0, so that kin meet before the air is full */
#define ALIGNMENT 0.125
#define COHESION 0.5
#define WANDER 0.15
#define TOP_SPEED 0.25
#define WALL ((double)GLC_BOID_WALL / GLC_BOID_RANGE)

typedef struct boid {
    double position[3], velocity[3];
    glc_random random;
} boid;

typedef struct flight {
    const glc_kin *kin;
    size_t n, plane;
    boid *boids;
    glc_boid_vector *state, *sight;
} flight;

static double length(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static double either_way(glc_random *random) {
    return 2 * glc_random_unit(random) - 1;
}

static void take_off(const flight *f, uint64_t seed) {
    for (size_t i = 0; i < f->n; i++) {
        boid *b = &f->boids[i];
        b->random = glc_random_stream(seed, GLC_RANDOM_BOID, i);
        for (size_t a = 0; a < 3; a++) b->position[a] = 0.5 * either_way(&b->random);
    }
}

static void write_state(const flight *f) {
    for (size_t i = 0; i < f->n; i++)
        for (size_t a = 0; a < 3; a++) {
            f->state[GLC_BOID_POSITION * f->plane + i][a] =
                (int32_t)lrint(f->boids[i].position[a] * GLC_BOID_RANGE);
            f->state[GLC_BOID_VELOCITY * f->plane + i][a] =
                (int32_t)lrint(f->boids[i].velocity[a] * GLC_BOID_RANGE);
        }
}

static double seen(const flight *f, size_t plane, size_t i, size_t axis) {
    return (double)f->sight[plane * f->plane + i][axis] / GLC_BOID_RANGE;
}

/* `progress` is the part of the flight that this step completes. */
static void steer(const flight *f, size_t i, double progress) {
    boid *b = &f->boids[i];
    const double kin = fmax(1, f->kin->starts[i + 1] - f->kin->starts[i]);
    const double full_push = (double)GLC_BOID_FULL_PUSH * (double)f->n;
    const double speed = length(b->velocity);
    for (size_t a = 0; a < 3; a++) {
        const double separation = progress * seen(f, GLC_SEEN_PUSHES, i, a) / full_push;
        const double alignment = seen(f, GLC_SEEN_VELOCITIES, i, a) / kin;
        const double cohesion = seen(f, GLC_SEEN_POSITIONS, i, a) / kin;
        b->velocity[a] = INERTIA * b->velocity[a] + SEPARATION * separation +
                         ALIGNMENT * alignment + COHESION * cohesion +
                         WANDER * speed * either_way(&b->random);
    }
}

/* The walls travel with the boids' mean velocity, so that a common drift takes none there. */
static void move(const flight *f) {
    double drift[3] = {0, 0, 0};
    for (size_t i = 0; i < f->n; i++)
        for (size_t a = 0; a < 3; a++) drift[a] += f->boids[i].velocity[a];
    for (boid *b = f->boids; b < f->boids + f->n; b++) {
        for (size_t a = 0; a < 3; a++) b->velocity[a] -= drift[a] / (double)f->n;
        const double brake = TOP_SPEED / fmax(TOP_SPEED, length(b->velocity));
        for (size_t a = 0; a < 3; a++) {
            b->velocity[a] *= brake;
            b->position[a] = fmax(-WALL, fmin(WALL, b->position[a] + b->velocity[a]));
        }
    }
}

static glc_status take_steps(const flight *f, const glc_boids_ops *ops, glc_boids *on_engine,
                             const glc_flock_options *options) {
    take_off(f, options->seed);
    for (uint64_t step = 1; step <= options->steps; step++) {
        write_state(f);
        GLC_TRY(glc_boids_look(ops, on_engine, (const glc_boid_vector *)f->state, f->sight));
        for (size_t i = 0; i < f->n; i++) steer(f, i, (double)step / options->steps);
        move(f);
        GLC_TRY(glc_report(on_engine->ctx, "step", step, options->steps));
    }
    return GLC_OK;
}

glc_status glc_fly(glc_context *ctx, const glc_boids_ops *ops, const glc_kin *kin,
                   const glc_flock_options *options, double *positions) {
    flight f = {.kin = kin, .n = kin->n, .plane = glc_boid_plane(kin->n)};
    f.boids = glc_alloc(ctx, f.n, sizeof *f.boids);
    f.state = glc_alloc(ctx, GLC_STATE_PLANES * f.plane, sizeof *f.state);
    f.sight = glc_alloc(ctx, GLC_SIGHT_PLANES * f.plane, sizeof *f.sight);
    glc_boids *on_engine = NULL;
    glc_status status = f.boids && f.state && f.sight ? GLC_OK : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = ops->create(ctx, kin, &on_engine);
    if (status == GLC_OK) status = take_steps(&f, ops, on_engine, options);
    for (size_t i = 0; status == GLC_OK && i < f.n; i++)
        for (size_t a = 0; a < 3; a++) positions[3 * i + a] = f.boids[i].position[a];
    ops->destroy(on_engine);
    free(f.boids);
    free(f.state);
    free(f.sight);
    return status;
}
