/* How the points are cut into tiles, and how many tiles the GPU holds at once (the paper's sections
 * 4.1 and 4.4). */
#include "library/engines/raster/raster.h"

#include <math.h>

enum { SIDE_STEP = 32, DEPTH_PIXEL_BYTES = 8 }; /* 32 x 32 rows are a segment */
enum { SOFT_LISTS_BYTES = 512 << 10 };

/* A pixel's share of the render targets. */
static size_t target_bytes(const glc_raster *raster) {
    const bool accumulates = glc_groups(raster->host.base.rows) > raster->gl->limits.texture_units;
    return DEPTH_PIXEL_BYTES + (accumulates ? 2 * GLC_TEXEL_BYTES : 0);
}

static size_t point_bytes(const glc_raster *raster) {
    return glc_groups(raster->host.base.rows) * GLC_TEXEL_BYTES;
}

/* Tiles are as square as can be, and all but the last hold whole segments. */
static glc_raster_tile tile_at(size_t n, size_t side, size_t t) {
    glc_raster_tile tile = {.first = t * side * side};
    tile.count = glc_min(side * side, n - tile.first);
    tile.width = (GLsizei)ceil(sqrt((double)tile.count));
    tile.height = (GLsizei)glc_div_up(tile.count, (size_t)tile.width);
    return tile;
}

static size_t bytes_for(const glc_raster *raster, size_t side, size_t slots) {
    const size_t n = raster->host.base.rows->n;
    const glc_raster_tile first = tile_at(n, side, 0);
    const glc_raster_tile last = tile_at(n, side, slots - 1);
    return glc_raster_pixels(&first) * target_bytes(raster) +
           (last.first + glc_raster_pixels(&last)) * point_bytes(raster);
}

/* Some memory is left over, for rows that are labeled or scored while these are open, and for the
 * soft methods, whose dozen lists take a line of texels each however small their batches are. */
static size_t budget(const glc_raster *raster) {
    const size_t available = glc_gl_available(raster->gl);
    const size_t least_tile =
        (size_t)SIDE_STEP * SIDE_STEP * (target_bytes(raster) + point_bytes(raster));
    const bool runs_soft = raster->gl->profile == GLC_PROFILE_MODERN;
    const size_t least_left = glc_max(least_tile, runs_soft ? SOFT_LISTS_BYTES : 0);
    return available - glc_min(available / 2, glc_max(available / 16, least_left));
}

/* Smaller tiles need smaller targets, and let most of the points stay while the others take turns
 * in the last slot. */
static void plan_swapping(const glc_raster *raster, size_t *side, size_t *slots) {
    const size_t bytes = budget(raster);
    if (bytes_for(raster, *side, *slots) <= bytes) return;
    const size_t pixels = bytes / 8 / (target_bytes(raster) + point_bytes(raster));
    const size_t steps = (size_t)sqrt((double)pixels) / SIDE_STEP;
    *side = glc_min(*side, glc_max(steps, 1) * SIDE_STEP);
    *slots = glc_div_up(raster->host.base.rows->n, *side * *side);
    while (*slots > 1 && bytes_for(raster, *side, *slots) > bytes) --*slots;
}

glc_status glc_raster_lay_out(glc_raster *raster) {
    const size_t n = raster->host.base.rows->n;
    size_t side = raster->gl->limits.texture_side / SIDE_STEP * SIDE_STEP;
    size_t slots = glc_div_up(n, side * side);
    plan_swapping(raster, &side, &slots);

    const size_t count = glc_div_up(n, side * side);
    raster->tiles = glc_alloc(raster->gl->ctx, count, sizeof *raster->tiles);
    if (!raster->tiles) return GLC_ERR_MEMORY;
    for (size_t t = 0; t < count; t++) raster->tiles[t] = tile_at(n, side, t);
    raster->tile_count = count;
    raster->slots = slots;
    raster->gpu_bytes = bytes_for(raster, side, slots);
    return GLC_OK;
}
