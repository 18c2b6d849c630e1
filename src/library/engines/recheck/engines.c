/* The GPU engines as algorithms see them. Each member asks the `unchecked` table, and rechecks. */
#include "library/engines/blocks/blocks.h"
#include "library/engines/recheck/recheck.h"
#include "library/engines/sparse/sparse.h"

static void release(glc_points *points) {
    if (points) points->engine->unchecked->release(points);
}

/* `api` is raster or compute. A member that the unchecked table lacks must not be called. */
#define RECHECKED(engine, api)                                                                     \
    static glc_status engine##_upload(glc_context *ctx, const glc_rows *rows, glc_points **out) {  \
        return glc_unchecked_##engine##_engine.upload(ctx, rows, out);                             \
    }                                                                                              \
    static glc_status engine##_closest_row(glc_context *ctx, const glc_rows *rows, const float *x, \
                                           int32_t *row) {                                         \
        return glc_rechecked_closest_row(&glc_unchecked_##api##_engine, ctx, rows, x, row);        \
    }                                                                                              \
    const glc_engine_ops glc_##engine##_engine = {                                                 \
        .name = #api,                                                                              \
        .unchecked = &glc_unchecked_##engine##_engine,                                             \
        .upload = engine##_upload,                                                                 \
        .release = release,                                                                        \
        .nearest = glc_rechecked_nearest,                                                          \
        .reach = glc_rechecked_reach,                                                              \
        .closest_row = engine##_closest_row,                                                       \
        .fit = &glc_rechecked_fit_ops,                                                             \
        .seeder = &glc_rechecked_seeder_ops,                                                       \
        .affinity = &glc_rechecked_affinity_ops,                                                   \
        .boids = &glc_rechecked_##api##_boids_ops,                                                 \
        .cover = &glc_rechecked_cover_ops,                                                         \
        .screen = &glc_rechecked_screen_ops,                                                       \
        .field = &glc_rechecked_##api##_field_ops,                                                 \
        .fuzzy = &glc_rechecked_fuzzy_ops,                                                         \
        .joiner = &glc_rechecked_##api##_joiner_ops,                                               \
        .mixer = &glc_rechecked_mixer_ops,                                                         \
        .near = &glc_rechecked_##api##_near_ops,                                                   \
        .pricer = &glc_rechecked_pricer_ops,                                                       \
        .half_matrix = glc_rechecked_half_matrix,                                                  \
        .runners_up = glc_rechecked_runners_up,                                                    \
    }

RECHECKED(raster, raster);
RECHECKED(compute, compute);
RECHECKED(blocks, compute);
RECHECKED(sparse_raster, raster);
RECHECKED(sparse_compute, compute);
