/* The points as textures (the paper's section 4.1, Fig. 2). */
#include "engine/raster/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TEXEL_BYTES = 16, STRIP_BYTES = 4 << 20 };

GLuint glc_raster_create_texture(const glc_gl *gl, GLsizei width, GLsizei height) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (gl->limits.texture_storage)
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, width, height);
    else
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    return texture;
}

/* Tiles are as square as can be, and all but the last hold whole segments. */
static glc_status lay_out_tiles(glc_raster *raster) {
    glc_context *ctx = raster->gl->ctx;
    const glc_rows *rows = raster->host.base.rows;
    const size_t side = raster->gl->limits.texture_side / 32 * 32;
    const size_t count = glc_div_up(rows->n, side * side);
    raster->tiles = glc_alloc(ctx, count, sizeof *raster->tiles);
    if (!raster->tiles) return GLC_ERR_MEMORY;
    raster->tile_count = count;
    size_t texels = 0;
    for (size_t t = 0; t < count; t++) {
        glc_raster_tile *tile = &raster->tiles[t];
        tile->first = t * side * side;
        tile->count = glc_min(side * side, rows->n - tile->first);
        tile->width = (GLsizei)ceil(sqrt((double)tile->count));
        tile->height = (GLsizei)glc_div_up(tile->count, (size_t)tile->width);
        tile->textures = glc_alloc(ctx, glc_groups(rows), sizeof *tile->textures);
        if (!tile->textures) return GLC_ERR_MEMORY;
        texels += (size_t)tile->width * (size_t)tile->height * glc_groups(rows);
    }
    GLC_TRY(glc_gl_reserve(raster->gl, texels * TEXEL_BYTES));
    raster->reserved_bytes += texels * TEXEL_BYTES;
    return GLC_OK;
}

/* Sorts `texels` points, from the tile's `first`, into one plane for each texture. */
static void fill_strip(const glc_raster *raster, const glc_raster_tile *tile, size_t first,
                       size_t texels, float *planes) {
    const glc_rows *rows = raster->host.base.rows;
    const size_t whole = rows->d / 4;
#pragma omp parallel for num_threads(glc_threads_for(raster->gl->ctx, texels * rows->d))
    for (size_t i = 0; i < texels; i++) {
        /* Unused texels repeat the last point; they are masked when drawing. */
        const float *x = glc_row(rows, tile->first + glc_min(first + i, tile->count - 1));
        for (size_t g = 0; g < whole; g++)
            memcpy(planes + 4 * (g * texels + i), x + 4 * g, TEXEL_BYTES);
        if (rows->d % 4 == 0) continue;
        for (size_t j = 4 * whole; j < 4 * whole + 4; j++)
            planes[4 * (whole * texels + i) + j % 4] = j < rows->d ? x[j] : 0;
    }
}

/* Strips go through a pixel buffer: NVIDIA's driver keeps a host copy of textures filled directly.
 */
static glc_status upload_tile(const glc_raster *raster, const glc_raster_tile *tile,
                              size_t strip_bytes, float *planes) {
    const size_t groups = glc_groups(raster->host.base.rows);
    const size_t width = (size_t)tile->width;
    const size_t height = (size_t)tile->height;
    const size_t strip_lines = strip_bytes / TEXEL_BYTES / groups / width;
    for (size_t line = 0; line < height; line += strip_lines) {
        const size_t lines = glc_min(strip_lines, height - line);
        const size_t plane_bytes = lines * width * TEXEL_BYTES;
        fill_strip(raster, tile, line * width, lines * width, planes);
        glBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)(groups * plane_bytes), planes);
        for (size_t g = 0; g < groups; g++) {
            glBindTexture(GL_TEXTURE_2D, tile->textures[g]);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)line, tile->width, (GLsizei)lines, GL_RGBA,
                            GL_FLOAT,
                            (const void *)(g * plane_bytes)); // NOLINT(performance-no-int-to-ptr):
                                                              // GL takes offsets so
        }
    }
    return glc_gl_check(raster->gl, "uploading textures");
}

glc_status glc_raster_upload_tiles(glc_raster *raster) {
    GLC_TRY(lay_out_tiles(raster));
    const size_t groups = glc_groups(raster->host.base.rows);
    const glc_raster_tile *end = raster->tiles + raster->tile_count;
    for (const glc_raster_tile *tile = raster->tiles; tile < end; tile++)
        for (size_t g = 0; g < groups; g++)
            tile->textures[g] = glc_raster_create_texture(raster->gl, tile->width, tile->height);
    GLC_TRY(glc_gl_check(raster->gl, "allocating textures"));

    const size_t line_bytes = (size_t)raster->tiles->width * groups * TEXEL_BYTES;
    const size_t strip_bytes =
        glc_max(line_bytes, glc_min(STRIP_BYTES, line_bytes * (size_t)raster->tiles->height));
    float *planes = glc_alloc(raster->gl->ctx, 1, strip_bytes);
    if (!planes) return GLC_ERR_MEMORY;
    GLuint pixel_buffer = 0;
    glGenBuffers(1, &pixel_buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)strip_bytes, NULL, GL_STREAM_DRAW);
    glc_status status = GLC_OK;
    for (const glc_raster_tile *tile = raster->tiles; tile < end && status == GLC_OK; tile++)
        status = upload_tile(raster, tile, strip_bytes, planes);
    glDeleteBuffers(1, &pixel_buffer);
    free(planes);
    return status;
}

void glc_raster_free_tiles(glc_raster *raster) {
    for (size_t t = 0; t < raster->tile_count; t++) {
        GLuint *textures = raster->tiles[t].textures;
        if (textures) glDeleteTextures((GLsizei)glc_groups(raster->host.base.rows), textures);
        free(textures);
    }
    free(raster->tiles);
}
