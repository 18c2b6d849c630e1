/* Sparse rows on the raster engine, whose textures have no place for a gap. Tiles of rows are
 * written out with their zeros, and opened as dense points by turns. A single tile stays open. */
#include "library/engines/sparse/sparse.h"
#include "library/gl/gl.h"
#include "library/os/os.h"

#include <glcluster/base.h>
#include <stdlib.h>

enum { TILE_BYTES = 256 << 20, MOST_GIB = 8 };

typedef struct tiled_points {
    glc_host_points host;
    size_t tile_rows; /* whole segments, or all the rows */
    float *values;
    size_t first;     /* the open tile's first row, */
    glc_rows rows;    /* its rows, */
    glc_points *tile; /* and its points; NULL if none is open */
} tiled_points;

static glc_status open_tile(tiled_points *points, size_t first) {
    if (points->tile && points->first == first) return GLC_OK;
    glc_points_close(points->tile);
    const glc_rows *all = points->host.base.rows;
    points->first = first;
    points->rows = (glc_rows){.x = points->values,
                              .n = glc_min(points->tile_rows, all->n - first),
                              .d = all->d,
                              .stride = all->d,
                              .x_range = all->x_range,
                              .metric = all->metric};
    for (size_t i = 0; i < points->rows.n; i++)
        glc_copy_row(all, first + i, points->values + i * all->d);
    return glc_points_open(points->host.base.ctx, &glc_raster_engine, &points->rows, &points->tile);
}

typedef struct relay {
    const glc_sweep *sweep;
    size_t first;
} relay;

static void relay_block(void *user, const glc_block *block) {
    const relay *r = user;
    glc_block among_all = *block;
    among_all.first += r->first;
    r->sweep->visit(r->sweep->user, &among_all);
}

static glc_status sweep_tiles(tiled_points *points, glc_sweep *sweep, bool labels) {
    for (size_t first = 0; first < points->host.base.rows->n; first += points->tile_rows) {
        const double begun = glc_now();
        GLC_TRY(open_tile(points, first));
        sweep->measure_seconds += glc_now() - begun;
        const glc_host_points *tile = (glc_host_points *)points->tile;
        glc_sweep part = {sweep->centers, sweep->k, relay_block, .user = &(relay){sweep, first}};
        GLC_TRY((labels ? tile->nearest : tile->distances)(points->tile, &part));
        sweep->measure_seconds += part.measure_seconds;
        sweep->readback_seconds += part.readback_seconds;
    }
    return GLC_OK;
}

static glc_status nearest(glc_points *points, glc_sweep *sweep) {
    return sweep_tiles((tiled_points *)points, sweep, true);
}

static glc_status distances(glc_points *points, glc_sweep *sweep) {
    return sweep_tiles((tiled_points *)points, sweep, false);
}

static glc_status refuse_if_hopeless(glc_context *ctx, const glc_rows *rows) {
    const double gib = (double)rows->n * (double)rows->d * sizeof(float) * 0x1p-30;
    if (gib <= MOST_GIB && rows->d <= GLC_MAX_COLUMNS) return GLC_OK;
    return glc_fail(
        ctx, GLC_ERR_UNSUPPORTED,
        "the raster engine stores zeros too, up to %d columns and %d GiB, and these "
        "rows have %zu columns and %.1f GiB; use `GLC_ENGINE_CPU` or `GLC_ENGINE_COMPUTE`",
        GLC_MAX_COLUMNS, MOST_GIB, rows->d, gib);
}

static glc_status upload(glc_context *ctx, const glc_rows *rows, glc_points **out) {
    GLC_TRY(refuse_if_hopeless(ctx, rows));
    tiled_points *points = glc_alloc(ctx, 1, sizeof *points);
    if (!points) return GLC_ERR_MEMORY;
    *out = &points->host.base;
    points->host = (glc_host_points){.base = {&glc_sparse_raster_engine, ctx, rows},
                                     .reads_back = true,
                                     .nearest = nearest,
                                     .distances = distances};
    const size_t side = ctx->gl->limits.texture_side;
    const size_t most = glc_min(side * side, TILE_BYTES / (rows->d * sizeof(float)));
    const size_t segments = glc_max(1, most / GLC_MAX_SEGMENT_ROWS);
    points->tile_rows = glc_min(rows->n, segments * GLC_MAX_SEGMENT_ROWS);
    points->values = glc_alloc(ctx, points->tile_rows * rows->d, sizeof *points->values);
    return points->values ? open_tile(points, 0) : GLC_ERR_MEMORY;
}

static void release(glc_points *base) {
    tiled_points *points = (tiled_points *)base;
    if (!points) return;
    glc_points_close(points->tile);
    free(points->values);
    free(points);
}

const glc_engine_ops glc_unchecked_sparse_raster_engine =
    GLC_SPARSE_ENGINE("raster", GLC_ENGINE_RASTER, upload, release);
