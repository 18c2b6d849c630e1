/* Rechecks of what a sample of the boids sees. */
#include "library/engines/other.h"
#include "library/engines/recheck/recheck.h"

#include <stdlib.h>
#include <string.h>

typedef struct checked_boids {
    glc_boids base;
    const glc_boids_ops *ops;
    glc_boids *inner;
} checked_boids;

static glc_status create(const glc_boids_ops *ops, glc_context *ctx, const glc_kin *kin,
                         glc_boids **out) {
    checked_boids *boids = glc_alloc(ctx, 1, sizeof *boids);
    if (!boids) return GLC_ERR_MEMORY;
    *out = &boids->base;
    *boids = (checked_boids){{ctx, kin}, ops, NULL};
    return ops->create(ctx, kin, &boids->inner);
}

static glc_status create_raster(glc_context *ctx, const glc_kin *kin, glc_boids **out) {
    return create(&glc_raster_boids_ops, ctx, kin, out);
}

static glc_status create_compute(glc_context *ctx, const glc_kin *kin, glc_boids **out) {
    return create(&glc_compute_boids_ops, ctx, kin, out);
}

static void destroy(glc_boids *base) {
    checked_boids *boids = (checked_boids *)base;
    if (boids) boids->ops->destroy(boids->inner);
    free(boids);
}

static bool sees(const glc_kin *kin, const glc_boid_vector *state, const glc_boid_vector *sight,
                 size_t i) {
    const size_t plane = glc_boid_plane(kin->n);
    const glc_boid_vector *positions = state + GLC_BOID_POSITION * plane;
    const glc_boid_vector *velocities = state + GLC_BOID_VELOCITY * plane;
    int32_t seen[GLC_SIGHT_PLANES][3] = {{0}};
    for (size_t j = 0; j < kin->n; j++) {
        int32_t away[3];
        for (size_t a = 0; a < 3; a++) away[a] = positions[i][a] - positions[j][a];
        const int32_t push =
            glc_boid_push(away[0] * away[0] + away[1] * away[1] + away[2] * away[2]);
        for (size_t a = 0; a < 3; a++) seen[GLC_SEEN_PUSHES][a] += push * away[a];
    }
    for (int32_t at = kin->starts[i]; at < kin->starts[i + 1]; at++)
        for (size_t a = 0; a < 3; a++) {
            seen[GLC_SEEN_POSITIONS][a] += positions[kin->members[at]][a] - positions[i][a];
            seen[GLC_SEEN_VELOCITIES][a] += velocities[kin->members[at]][a] - velocities[i][a];
        }
    bool agrees = true;
    for (size_t p = 0; p < GLC_SIGHT_PLANES; p++)
        agrees &= memcmp(seen[p], sight[p * plane + i], sizeof seen[p]) == 0;
    return agrees;
}

static glc_status look(glc_boids *base, const glc_boid_vector *state, glc_boid_vector *sight) {
    const checked_boids *boids = (checked_boids *)base;
    const size_t n = base->kin->n;
    glc_recheck r = glc_recheck_begin(base->ctx, NULL, GLC_ANSWER_BOIDS);
    GLC_TRY(boids->ops->look(boids->inner, state, sight));
    const double steps = 8 * (double)n;
    if (!glc_recheck_due(&r, (double)n * steps, 0)) return GLC_OK;
    const glc_sample sample = glc_recheck_sample(&r, n, GLC_LEAST_SAMPLE, steps);
    const glc_boid_vector *seen = (const glc_boid_vector *)sight;
    size_t wrong = 0;
#pragma omp parallel for num_threads(sample.threads) reduction(+ : wrong)
    for (size_t s = 0; s < sample.count; s++)
        wrong += !sees(base->kin, state, seen, glc_sample_at(&sample, s));
    return glc_recheck_judge(&r, wrong, sample.count, "boids");
}

const glc_boids_ops glc_rechecked_raster_boids_ops = {create_raster, destroy, look};
const glc_boids_ops glc_rechecked_compute_boids_ops = {create_compute, destroy, look};
