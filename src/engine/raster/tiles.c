/* The points as textures (the paper's section 4.1, Fig. 2). */
#include "engine/raster/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TEXEL_BYTES = 16, STRIP_BYTES = 4 << 20 };

GLuint glc_raster_create_texture(GLsizei width, GLsizei height) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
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

static glc_status upload_tile(const glc_raster *raster, const glc_raster_tile *tile) {
    const size_t groups = glc_groups(raster->host.base.rows);
    for (size_t g = 0; g < groups; g++)
        tile->textures[g] = glc_raster_create_texture(tile->width, tile->height);
    GLC_TRY(glc_gl_check(raster->gl, "allocating textures"));

    const size_t width = (size_t)tile->width;
    const size_t height = (size_t)tile->height;
    const size_t line_bytes = width * groups * TEXEL_BYTES;
    const size_t strip_lines = glc_min(1 + STRIP_BYTES / (line_bytes + 1), height);
    float *planes = glc_alloc(raster->gl->ctx, strip_lines, line_bytes);
    if (!planes) return GLC_ERR_MEMORY;
    for (size_t line = 0; line < height; line += strip_lines) {
        const size_t lines = glc_min(strip_lines, height - line);
        fill_strip(raster, tile, line * width, lines * width, planes);
        for (size_t g = 0; g < groups; g++) {
            glBindTexture(GL_TEXTURE_2D, tile->textures[g]);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)line, tile->width, (GLsizei)lines, GL_RGBA,
                            GL_FLOAT, planes + 4 * g * lines * width);
        }
    }
    free(planes);
    return glc_gl_check(raster->gl, "uploading textures");
}

glc_status glc_raster_upload_tiles(glc_raster *raster) {
    GLC_TRY(lay_out_tiles(raster));
    for (size_t t = 0; t < raster->tile_count; t++) GLC_TRY(upload_tile(raster, &raster->tiles[t]));
    return GLC_OK;
}

void glc_raster_free_tiles(glc_raster *raster) {
    for (size_t t = 0; t < raster->tile_count; t++) {
        GLuint *textures = raster->tiles[t].textures;
        if (textures) glDeleteTextures((GLsizei)glc_groups(raster->host.base.rows), textures);
        free(textures);
    }
    free(raster->tiles);
}
