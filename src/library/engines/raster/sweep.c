/* From draws to labels and distances on the host (the paper's sections 4.2.2 and 4.2.3). */
#include "library/core/distance/rule.h"
#include "library/engines/raster/raster.h"
#include "library/engines/seeder.h"
#include "library/os/os.h"

enum { STENCIL_VALUES = 256, SIGNED_BYTE_LABELS = 128 };

static unsigned tile_threads(const glc_raster *raster, const glc_raster_tile *tile) {
    return glc_threads_for(raster->gl->ctx, tile->count);
}

static glc_status read_pixels(glc_raster *raster, const glc_raster_tile *tile, GLenum format,
                              GLenum type, void *pixels) {
    glc_gl_begin_pass(raster->gl, "read back %s", format == GL_STENCIL_INDEX ? "stencil" : "depth");
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, tile->width, tile->height, format, type, pixels);
    glc_gl_end_pass(raster->gl);
    return glc_gl_check(raster->gl, "drawing centers");
}

static glc_status read_depth(glc_raster *raster, const glc_raster_tile *tile) {
    return read_pixels(raster, tile, GL_DEPTH_COMPONENT, GL_FLOAT, raster->depth);
}

glc_status glc_raster_read_stencil(glc_raster *raster, const glc_raster_tile *tile, GLenum type) {
    return read_pixels(raster, tile, GL_STENCIL_INDEX, type, raster->stencil);
}

/* Draws as many centers from `first` on as the stencil can tell apart, and notes the winners. Depth
 * carries over from round to round, so after the first, 0 has to mean "an earlier round won". */
static glc_status draw_round(glc_raster *raster, const glc_raster_tile *tile, glc_sweep *sweep,
                             float scale, size_t *first, int32_t *labels) {
    const size_t d = raster->host.base.rows->d;
    const size_t offset = *first == 0 ? 0 : *first - 1; /* label = offset + stencil */
    const size_t end = glc_min(offset + STENCIL_VALUES, sweep->k);
    const double begun = glc_now();
    if (*first > 0) glClear(GL_STENCIL_BUFFER_BIT);
    for (size_t c = *first; c < end; c++) {
        glc_gl_begin_pass(raster->gl, "center %zu", c);
        glc_raster_draw_center(raster, tile, sweep->centers + c * d, scale, (GLint)(c - offset));
        glc_gl_end_pass(raster->gl);
    }
    glFinish();

    const double drawn = glc_now();
    const GLenum type = sweep->k <= SIGNED_BYTE_LABELS ? GL_BYTE : GL_UNSIGNED_BYTE;
    GLC_TRY(glc_raster_read_stencil(raster, tile, type));
    sweep->measure_seconds += drawn - begun;
    sweep->readback_seconds += glc_now() - drawn;
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_READ_BACK, .type = type});

    const uint8_t *stencil = raster->stencil;
#pragma omp parallel for num_threads(tile_threads(raster, tile))
    for (size_t i = 0; i < tile->count; i++)
        if (offset == 0 || stencil[i] > 0) labels[i] = (int32_t)offset + stencil[i];
    *first = end;
    return GLC_OK;
}

static glc_status draw_rounds(glc_raster *raster, const glc_raster_tile *tile, glc_sweep *sweep,
                              float scale, int32_t *labels) {
    const double begun = glc_now();
    GLC_TRY(glc_raster_begin_tile(raster, tile));
    sweep->measure_seconds += glc_now() - begun; /* swapping is part of the GPU's work */
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_CLEARED, .scale = scale});
    for (size_t first = 0; first < sweep->k;)
        GLC_TRY(draw_round(raster, tile, sweep, scale, &first, labels));
    return GLC_OK;
}

/* A scaled distance can underflow only if it is below 1 unscaled, and there a draw at scale 1 is
 * exact. So that draw corrects the first wherever it leaves a depth below 1. */
static glc_status label_tile(glc_raster *raster, const glc_raster_tile *tile, glc_sweep *sweep,
                             glc_depth_scale scale) {
    GLC_TRY(draw_rounds(raster, tile, sweep, scale.factor, raster->labels));
    if (!scale.underflow) return GLC_OK;
    GLC_TRY(draw_rounds(raster, tile, sweep, 1, raster->unscaled_labels));
    GLC_TRY(read_depth(raster, tile));
    for (size_t i = 0; i < tile->count; i++)
        if (raster->depth[i] < 1) raster->labels[i] = raster->unscaled_labels[i];
    return GLC_OK;
}

/* Hands a tile's results to the visitor, a segment at a time. */
static void visit_tile(const glc_raster *raster, const glc_raster_tile *tile,
                       const glc_sweep *sweep, size_t center) {
#pragma omp parallel for num_threads(glc_threads_for(raster->gl->ctx, 8 * tile->count))            \
    schedule(guided)
    for (size_t i = 0; i < tile->count; i += GLC_MAX_SEGMENT_ROWS) {
        const glc_block block = {.first = tile->first + i,
                                 .count = glc_min(GLC_MAX_SEGMENT_ROWS, tile->count - i),
                                 .thread = glc_thread_index(),
                                 .labels = raster->labels + i,
                                 .dist2 = raster->dist2 + i,
                                 .center = center};
        sweep->visit(sweep->user, &block);
    }
}

glc_status glc_raster_nearest(glc_points *points, glc_sweep *sweep) {
    glc_raster *raster = (glc_raster *)points;
    const glc_depth_scale scale = glc_raster_depth_scale(raster, sweep->centers, sweep->k);
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_SWEEP, .sweep = sweep});
    for (size_t t = 0; t < raster->tile_count; t++) {
        glc_gl_begin_pass(raster->gl, "nearest of %zu centers, tile %zu", sweep->k, t);
        const glc_status status = label_tile(raster, &raster->tiles[t], sweep, scale);
        glc_gl_end_pass(raster->gl);
        GLC_TRY(status);
        glc_raster_tell(&raster->observer, (glc_raster_event){.moment = GLC_RASTER_LABELED});
        visit_tile(raster, &raster->tiles[t], sweep, 0);
    }
    return GLC_OK;
}

glc_status glc_raster_draw_depths(glc_raster *raster, const glc_raster_tile *tile,
                                  const float *center, float scale) {
    glc_gl_begin_pass(raster->gl, "distances to one center");
    glc_status status = glc_raster_begin_tile(raster, tile);
    if (status == GLC_OK) {
        glc_raster_draw_center(raster, tile, center, scale, 0);
        status = read_depth(raster, tile);
    }
    glc_gl_end_pass(raster->gl);
    return status;
}

/* Fixed-point depth reads 0 for rows that are merely close. Seeding and the scores take 0 to mean
 * the same row, so the host measures those. */
static void measure_zeros(glc_raster *raster, const glc_raster_tile *tile, const float *center) {
    const glc_rows *rows = raster->host.base.rows;
#pragma omp parallel for num_threads(tile_threads(raster, tile))
    for (size_t i = 0; i < tile->count; i++)
        if (raster->depth[i] == 0)
            raster->dist2[i] = glc_dist2(glc_row(rows, tile->first + i), center, rows->d);
}

/* Takes one center's distances from the depth buffer, wherever it is below 1. */
static glc_status measure_tile(glc_raster *raster, const glc_raster_tile *tile, const float *center,
                               float scale) {
    GLC_TRY(glc_raster_draw_depths(raster, tile, center, scale));
    const float unscale = 1 / scale;
#pragma omp parallel for num_threads(tile_threads(raster, tile))
    for (size_t i = 0; i < tile->count; i++)
        if (raster->depth[i] < 1) raster->dist2[i] = raster->depth[i] * unscale;
    if (raster->backend->depth_step > 0) measure_zeros(raster, tile, center);
    return GLC_OK;
}

glc_status glc_raster_distances(glc_points *points, glc_sweep *sweep) {
    glc_raster *raster = (glc_raster *)points;
    const glc_depth_scale scale = glc_raster_depth_scale(raster, sweep->centers, sweep->k);
    for (size_t t = 0; t < raster->tile_count; t++)
        for (size_t c = 0; c < sweep->k; c++) {
            const float *center = sweep->centers + c * points->rows->d;
            GLC_TRY(measure_tile(raster, &raster->tiles[t], center, scale.factor));
            if (scale.underflow) GLC_TRY(measure_tile(raster, &raster->tiles[t], center, 1));
            visit_tile(raster, &raster->tiles[t], sweep, c);
        }
    return GLC_OK;
}
