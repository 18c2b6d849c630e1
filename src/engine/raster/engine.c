/* The raster engine's table, and the life of its points. raster.h describes the method. */
#include "engine/raster/raster.h"

#include <stdlib.h>

static glc_status allocate_host_memory(glc_context *ctx, glc_raster *raster) {
    const size_t d = raster->host.base.rows->d;
    const size_t pixels = (size_t)raster->tiles[0].width * (size_t)raster->tiles[0].height;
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

static glc_status upload(glc_context *ctx, const glc_rows *rows, glc_points **out) {
    glc_raster *raster = glc_alloc(ctx, 1, sizeof *raster);
    if (!raster) return GLC_ERR_MEMORY;
    *out = &raster->host.base;
    raster->gl = ctx->gl;
    raster->host = (glc_host_points){.base = {&glc_raster_engine, ctx, rows},
                                     .reads_back = true,
                                     .nearest = glc_raster_nearest,
                                     .distances = glc_raster_distances};
    GLC_TRY(glc_raster_upload_tiles(raster));
    GLC_TRY(glc_raster_create_targets(raster));
    GLC_TRY(allocate_host_memory(ctx, raster));
    glc_find_extremes(rows->x, rows->n, rows->d, rows->stride, raster->low, raster->high);
    glFinish();
    return glc_gl_check(raster->gl, "uploading textures");
}

static void release(glc_points *points) {
    glc_raster *raster = (glc_raster *)points;
    if (!raster) return;
    glc_raster_free_targets(raster);
    glc_raster_free_tiles(raster);
    glc_gl_unreserve(raster->gl, raster->reserved_bytes);
    free(raster->depth);
    free(raster->labels);
    free(raster->unscaled_labels);
    free(raster->low);
    free(raster->high);
    free(raster);
}

static glc_status closest_row(glc_context *ctx, const glc_rows *rows, const float *x,
                              int32_t *row) {
    glc_rows one = {.x = x, .n = 1, .d = rows->d, .stride = rows->d};
    (void)glc_find_range(ctx, x, 1, one.d, one.d, &one.x_range);
    return glc_label_rows(ctx, &glc_raster_engine, &one, rows->x, rows->n, row);
}

const glc_engine_ops glc_raster_engine = {
    "raster",       upload,      release,           glc_host_nearest,
    glc_host_reach, closest_row, &glc_host_fit_ops, &glc_host_seeder_ops};
