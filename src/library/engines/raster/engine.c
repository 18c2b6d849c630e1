/* The raster engine's table, and the life of its points. raster.h describes the method.
 *
 * Streams open thousands of small point sets of one shape. So the context keeps the last small one
 * that was closed as a spare, whose textures and targets the next of that shape takes over. */
#include "library/core/distance/metric.h"
#include "library/engines/distances.h"
#include "library/engines/neighbors.h"
#include "library/engines/other.h"
#include "library/engines/raster/raster.h"
#include "library/engines/seeder.h"
#include "library/engines/soft.h"

#include <stdlib.h>

enum { MAX_SPARE_BYTES = 32 << 20 };

static glc_status allocate_host_memory(glc_context *ctx, glc_raster *raster) {
    const size_t d = raster->host.base.rows->d;
    const size_t pixels = glc_raster_pixels(raster->tiles);
    raster->depth = glc_alloc(ctx, pixels, sizeof *raster->depth);
    raster->labels = glc_alloc(ctx, pixels, sizeof *raster->labels);
    /* Most jobs never touch these, which then take no memory. */
    raster->unscaled_labels = glc_alloc(ctx, pixels, sizeof *raster->unscaled_labels);
    raster->low = glc_alloc(ctx, d, sizeof *raster->low);
    raster->high = glc_alloc(ctx, d, sizeof *raster->high);
    const bool allocated =
        raster->depth && raster->labels && raster->unscaled_labels && raster->low && raster->high;
    return allocated ? GLC_OK : GLC_ERR_MEMORY;
}

static void destroy(glc_raster *raster) {
    glc_raster_free_targets(raster);
    glc_raster_free_slots(raster);
    free(raster->tiles);
    free(raster->depth);
    free(raster->labels);
    free(raster->unscaled_labels);
    free(raster->low);
    free(raster->high);
    free(raster);
}

void glc_raster_drop_spare(glc_context *ctx) {
    if (ctx->gl->spare) destroy(ctx->gl->spare);
    ctx->gl->spare = NULL;
}

/* A spare of another shape goes first, so that it never adds to the memory that is reserved. */
static glc_raster *take_spare_or_new(glc_context *ctx, const glc_rows *rows) {
    glc_raster *raster = ctx->gl->spare;
    if (raster && raster->n == rows->n && raster->d == rows->d && raster->metric == rows->metric) {
        ctx->gl->spare = NULL;
        return raster;
    }
    glc_raster_drop_spare(ctx);
    raster = glc_alloc(ctx, 1, sizeof *raster);
    if (!raster) return NULL;
    const bool legacy = ctx->options.profile == GLC_PROFILE_2007;
    *raster = (glc_raster){.gl = ctx->gl,
                           .backend = legacy ? &glc_raster_legacy : &glc_raster_modern,
                           .n = rows->n,
                           .d = rows->d,
                           .metric = rows->metric};
    return raster;
}

static glc_status build(glc_raster *raster) {
    GLC_TRY(glc_raster_create_slots(raster));
    GLC_TRY(glc_raster_create_targets(raster));
    GLC_TRY(allocate_host_memory(raster->gl->ctx, raster));
    raster->complete = true;
    return GLC_OK;
}

static glc_status upload(glc_context *ctx, const glc_rows *rows, glc_points **out) {
    if (ctx->options.profile == GLC_PROFILE_2007 && rows->metric != GLC_METRIC_EUCLIDEAN)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "the 2007 profile draws the paper's Euclidean distance only; for %s, "
                        "leave out `GLC_PROFILE_2007`",
                        glc_metric_name(rows->metric));
    glc_raster *raster = take_spare_or_new(ctx, rows);
    if (!raster) return GLC_ERR_MEMORY;
    *out = &raster->host.base;
    raster->host = (glc_host_points){.base = {&glc_raster_engine, ctx, rows},
                                     .reads_back = true,
                                     .nearest = glc_raster_nearest,
                                     .distances = glc_raster_distances};
    if (!raster->complete) GLC_TRY(glc_raster_lay_out(raster));
    GLC_TRY(glc_gl_reserve(raster->gl, raster->gpu_bytes));
    raster->reserved = true;
    if (!raster->complete) GLC_TRY(build(raster));
    GLC_TRY(glc_raster_fill_slots(raster));
    glc_find_extremes(rows->x, rows->n, rows->d, rows->stride, raster->low, raster->high);
    /* So that a large upload is not timed as part of the first draw. */
    if (raster->gpu_bytes > MAX_SPARE_BYTES) glFinish();
    return glc_gl_check(raster->gl, "uploading textures");
}

static void release(glc_points *points) {
    glc_raster *raster = (glc_raster *)points;
    if (!raster) return;
    const bool worth_keeping = raster->reserved && raster->complete && raster->tile_count == 1 &&
                               raster->gpu_bytes <= MAX_SPARE_BYTES;
    if (raster->reserved) glc_gl_unreserve(raster->gl, raster->gpu_bytes);
    raster->reserved = false;
    if (worth_keeping) {
        glc_raster_drop_spare(points->ctx);
        raster->gl->spare = raster;
    } else {
        destroy(raster);
    }
}

const glc_engine_ops glc_unchecked_raster_engine = {
    .name = "raster",
    .id = GLC_ENGINE_RASTER,
    .upload = upload,
    .release = release,
    .nearest = glc_host_nearest,
    .fit = &glc_host_fit_ops,
    .seeder = &glc_host_seeder_ops,
    .distances = &glc_raster_distance_ops,
    .neighbors = &glc_raster_neighbor_ops,
    .soft = &glc_raster_soft_ops,
    .other = &glc_raster_other_ops,
};
