/* Distances from the depth buffer: one center is drawn alone, and its depths are read back. */
#include "library/core/distance/rule.h"
#include "library/engines/raster/raster.h"

glc_status glc_raster_draw_depths(glc_raster *raster, const glc_raster_tile *tile,
                                  const float *center, float scale) {
    glc_gl_begin_pass(raster->gl, "distances to one center");
    glc_status status = glc_raster_begin_tile(raster, tile);
    if (status == GLC_OK) {
        glc_raster_draw_center(raster, tile, center, scale, 0);
        status = glc_raster_read_depth(raster, tile);
    }
    glc_gl_end_pass(raster->gl);
    return status;
}

/* Fixed-point depth reads 0 for rows that are merely close. Seeding and the scores take 0 to mean
 * the same row, so the host measures those. */
static void measure_zeros(glc_raster *raster, const glc_raster_tile *tile, const float *center) {
    const glc_rows *rows = raster->host.base.rows;
#pragma omp parallel for num_threads(glc_threads_for(raster->gl->ctx, tile->count))
    for (size_t i = 0; i < tile->count; i++)
        if (raster->depth[i] == 0)
            raster->dist2[i] = glc_dist2(glc_row(rows, tile->first + i), center, rows->d);
}

/* Takes one center's distances from the depth buffer, wherever it is below 1. */
static glc_status measure_tile(glc_raster *raster, const glc_raster_tile *tile, const float *center,
                               float scale) {
    GLC_TRY(glc_raster_draw_depths(raster, tile, center, scale));
    const float unscale = 1 / scale;
#pragma omp parallel for num_threads(glc_threads_for(raster->gl->ctx, tile->count))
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
            glc_raster_visit_tile(raster, &raster->tiles[t], sweep, c);
        }
    return GLC_OK;
}
