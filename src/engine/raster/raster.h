/* The raster engine: Cao and Zhou, "Fast clustering of data streams using graphics processors",
 * Journal of Software 18(2), 2007.
 *
 * A point is a pixel. Its coordinates lie at that texel of RGBA float textures, four to a texture.
 * One quad is drawn for each center, and its fragments write squared distance as their depth. The
 * depth test keeps the least; the stencil records the number of the draw that gave it. The CPU
 * reads the stencil back as bytes and recomputes the centers.
 *
 * Where the paper is silent or the hardware ends:
 * - Depth is clamped to [0, 1], so distances are scaled by a power of two (depth_scale.c).
 * - Labels count from 0, and unused texels are masked by a depth of 0 (draw.c).
 * - More dimensions than texture units take accumulating passes (draw.c).
 * - More than 256 centers take rounds (sweep.c); more points than a texture holds, tiles (tiles.c).
 */
#ifndef GLC_ENGINE_RASTER_RASTER_H
#define GLC_ENGINE_RASTER_RASTER_H

#include "engine/host/host.h"
#include "gl/gl.h"

/* Rows `first` to `first + count - 1`, laid out line by line. */
typedef struct glc_raster_tile {
    size_t first, count;
    GLsizei width, height;
    GLuint *textures; /* one for each four dimensions */
} glc_raster_tile;

/* One draw of a center's quad, over some of the textures. */
typedef struct glc_raster_pass {
    size_t first_texture, textures;
    GLuint program;
    GLint center_location, scale_location;
} glc_raster_pass;

typedef struct glc_raster {
    glc_host_points host;
    glc_gl *gl;
    size_t reserved_bytes;

    glc_raster_tile *tiles; /* the first is the largest */
    size_t tile_count;
    float *low, *high; /* of each column */

    glc_raster_pass *passes;
    size_t pass_count;
    GLuint vertex_array;
    GLuint depth_stencil, depth_framebuffer;
    GLuint partial_sums[2], partial_framebuffers[2]; /* for accumulating passes, by turns */
    size_t unflushed_work;

    /* One tile's readback, and its result. What serves at different times shares its memory. */
    union {
        uint8_t *stencil;
        float *depth;
    };
    union {
        int32_t *labels;
        float *dist2;
    };
    int32_t *unscaled_labels;
} glc_raster;

/* tiles.c */
glc_status glc_raster_upload_tiles(glc_raster *raster);
void glc_raster_free_tiles(glc_raster *raster);
GLuint glc_raster_create_texture(const glc_gl *gl, GLsizei width, GLsizei height);

/* depth_scale.c */
typedef struct glc_depth_scale {
    float factor;   /* a power of two that keeps every dist2 below 1 */
    bool underflow; /* it might take a dist2 that is not zero below float32's normal range */
} glc_depth_scale;
glc_depth_scale glc_raster_depth_scale(const glc_raster *raster, const float *centers, size_t k);

/* draw.c */
glc_status glc_raster_create_targets(glc_raster *raster);
void glc_raster_free_targets(glc_raster *raster);
/* Sets the GL state, and clears depth and stencil. */
void glc_raster_begin_tile(glc_raster *raster, const glc_raster_tile *tile);
void glc_raster_draw_center(glc_raster *raster, const glc_raster_tile *tile, const float *center,
                            float scale, GLint stencil_value);

/* sweep.c */
glc_status glc_raster_nearest(glc_points *points, glc_sweep *sweep);
glc_status glc_raster_distances(glc_points *points, glc_sweep *sweep);

#endif
