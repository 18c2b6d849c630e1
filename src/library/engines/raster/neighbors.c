/* The k nearest rows are picked on the host from depths that are read back, unless one query wants
 * one row. That is one point at a time, the design that the paper's section 4.3.2 rejects: the
 * micro-clusters' centers are the pixels, and the point is the only quad.
 *
 * The paper takes the least depth from the min/max buffer of OpenGL's imaging subset, which today's
 * drivers need not have. That too worked on pixels in transfer, so here the depth buffer is read,
 * and the host finds the least. */
#include "library/engines/shared/neighbors.h"

#include "library/engines/raster/raster.h"

#include <string.h>

typedef struct closest {
    float depth;
    uint32_t row;
} closest;

/* Draws a quad at `depth`, and finds the first pixel that it marks in the stencil.
 *
 * OpenGL may turn a float into either of the two nearest fixed-point depths, so a quad that marks
 * nothing is drawn again one step to each side. Float depth always matches at once. */
static glc_status find_row_at(glc_raster *raster, const glc_raster_tile *tile, float depth,
                              uint32_t *row) {
    const float step = raster->backend->depth_step;
    const float tries[] = {depth, depth + step, depth - step};
    glDepthFunc(GL_EQUAL);
    glStencilFunc(GL_ALWAYS, 1, 0xFF);
    for (size_t i = 0; i < GLC_COUNT(tries); i++) {
        GLC_TRY(raster->backend->draw_flat(raster, tile, tries[i]));
        GLC_TRY(glc_raster_read_stencil(raster, tile, GL_BYTE));
        const uint8_t *marked = memchr(raster->stencil, 1, tile->count);
        if (!marked) continue;
        *row = (uint32_t)(tile->first + (size_t)(marked - raster->stencil));
        return GLC_OK;
    }
    return glc_fail(raster->gl->ctx, GLC_ERR_GL,
                    "the driver of %s gives wrong results: its depth test finds no pixel at a "
                    "depth that it wrote; use `GLC_ENGINE_CPU`",
                    raster->gl->device.renderer);
}

/* Lowers `best` to the least depth of any row. */
static glc_status draw_query(glc_raster *raster, const float *x, float scale, closest *best) {
    for (size_t t = 0; t < raster->tile_count; t++) {
        const glc_raster_tile *tile = &raster->tiles[t];
        GLC_TRY(glc_raster_draw_depths(raster, tile, x, scale));
        float least = 1;
        for (size_t i = 0; i < tile->count; i++)
            least = raster->depth[i] < least ? raster->depth[i] : least;
        if (least >= best->depth) continue;
        best->depth = least;
        glc_gl_begin_pass(raster->gl, "mark the row at the least depth");
        const glc_status status = find_row_at(raster, tile, least, &best->row);
        glc_gl_end_pass(raster->gl);
        GLC_TRY(status);
    }
    return GLC_OK;
}

/* If scaling could underflow, a draw at scale 1 decides wherever it leaves a depth below 1. */
static glc_status find_closest(glc_raster *raster, const float *x, uint32_t *row) {
    const glc_depth_scale scale = glc_raster_depth_scale(raster, x, 1);
    closest best = {1, 0};
    if (scale.underflow) GLC_TRY(draw_query(raster, x, 1, &best));
    if (best.depth == 1) GLC_TRY(draw_query(raster, x, scale.factor, &best));
    *row = best.row;
    return GLC_OK;
}

static glc_status search(glc_index *index, const glc_queries *queries) {
    const bool plain = index->k == 1 && !index->tags.groups && !index->tags.terms;
    if (plain && queries->count == 1 && queries->x && !queries->keys)
        return find_closest((glc_raster *)index->points, queries->x, queries->rows);
    return glc_host_search(index, queries);
}

const glc_neighbor_ops glc_raster_neighbor_ops = {glc_host_index_create, glc_host_index_destroy,
                                                  NULL, search};
