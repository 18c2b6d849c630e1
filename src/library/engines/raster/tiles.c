/* The points as textures (the paper's section 4.1, Fig. 2). */
#include "library/engines/raster/raster.h"

#include <stdlib.h>
#include <string.h>

enum { STRIP_BYTES = 4 << 20 };

GLuint glc_raster_create_texture(const glc_raster *raster, GLsizei width, GLsizei height) {
    const GLenum target = raster->backend->texture_target;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (raster->gl->limits.texture_storage)
        glTexStorage2D(target, 1, GL_RGBA32F, width, height);
    else
        glTexImage2D(target, 0, GL_RGBA32F, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    return texture;
}

static size_t group_count(const glc_raster *raster) {
    return glc_div_up(raster->d, 4);
}

glc_status glc_raster_create_slots(glc_raster *raster) {
    glc_context *ctx = raster->gl->ctx;
    const size_t groups = group_count(raster);
    const size_t strip_texels = STRIP_BYTES / GLC_TEXEL_BYTES / groups;
    raster->plane_texels = glc_max((size_t)raster->tiles->width,
                                   glc_min(strip_texels, glc_raster_pixels(raster->tiles)));
    raster->planes = glc_alloc(ctx, groups * raster->plane_texels, GLC_TEXEL_BYTES);
    raster->textures = glc_alloc(ctx, raster->slots * groups, sizeof *raster->textures);
    if (!raster->planes || !raster->textures) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < raster->slots * groups; i++) {
        const glc_raster_tile *tile = &raster->tiles[i / groups];
        raster->textures[i] = glc_raster_create_texture(raster, tile->width, tile->height);
        const size_t first = 4 * (i % groups);
        glc_gl_name(raster->gl, GL_TEXTURE, raster->textures[i],
                    "points: slot %zu, dimensions %zu to %zu", i / groups, first,
                    glc_min(first + 4, raster->d) - 1);
    }
    return glc_gl_check(raster->gl, "allocating textures");
}

void glc_raster_free_slots(glc_raster *raster) {
    if (raster->textures)
        glDeleteTextures((GLsizei)(raster->slots * group_count(raster)), raster->textures);
    free(raster->textures);
    free(raster->planes);
}

const GLuint *glc_raster_textures(const glc_raster *raster, const glc_raster_tile *tile) {
    const size_t slot = glc_min((size_t)(tile - raster->tiles), raster->slots - 1);
    return raster->textures + slot * group_count(raster);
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
            memcpy(planes + 4 * (g * texels + i), x + 4 * g, GLC_TEXEL_BYTES);
        if (rows->d % 4 == 0) continue;
        for (size_t j = 4 * whole; j < 4 * whole + 4; j++)
            planes[4 * (whole * texels + i) + j % 4] = j < rows->d ? x[j] : 0;
    }
}

/* With `buffered`, strips go through the bound pixel buffer. */
static glc_status upload_tile(const glc_raster *raster, const glc_raster_tile *tile,
                              bool buffered) {
    const GLenum target = raster->backend->texture_target;
    const GLuint *textures = glc_raster_textures(raster, tile);
    const size_t groups = group_count(raster);
    const size_t width = (size_t)tile->width;
    const size_t height = (size_t)tile->height;
    const size_t strip_lines = raster->plane_texels / width;
    const uintptr_t source = buffered ? 0 : (uintptr_t)raster->planes;
    glc_gl_begin_pass(raster->gl, "upload points, tile %td", tile - raster->tiles);
    for (size_t line = 0; line < height; line += strip_lines) {
        const size_t lines = glc_min(strip_lines, height - line);
        const size_t plane_bytes = lines * width * GLC_TEXEL_BYTES;
        fill_strip(raster, tile, line * width, lines * width, raster->planes);
        if (buffered)
            glBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)(groups * plane_bytes),
                            raster->planes);
        for (size_t g = 0; g < groups; g++) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets so
            const void *plane = (const void *)(source + g * plane_bytes);
            glBindTexture(target, textures[g]);
            glTexSubImage2D(target, 0, 0, (GLint)line, tile->width, (GLsizei)lines, GL_RGBA,
                            GL_FLOAT, plane);
        }
    }
    glc_gl_end_pass(raster->gl);
    return glc_gl_check(raster->gl, "uploading textures");
}

/* Large uploads go through a pixel buffer, since NVIDIA's driver keeps a host copy of textures
 * filled directly. That is no concern within the memory of 2007. */
glc_status glc_raster_fill_slots(glc_raster *raster) {
    const size_t bytes = group_count(raster) * raster->plane_texels * GLC_TEXEL_BYTES;
    const bool buffered = raster->gpu_bytes > STRIP_BYTES &&
                          raster->backend != &glc_raster_legacy &&
                          bytes <= glc_gl_available(raster->gl);
    GLuint pixel_buffer = 0;
    if (buffered) {
        glGenBuffers(1, &pixel_buffer);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer);
        glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_DRAW);
        glc_gl_name(raster->gl, GL_BUFFER, pixel_buffer, "points on their way to the textures");
    }
    glc_status status = GLC_OK;
    for (size_t t = 0; t < raster->slots && status == GLC_OK; t++)
        status = upload_tile(raster, &raster->tiles[t], buffered);
    if (buffered) glDeleteBuffers(1, &pixel_buffer);
    raster->in_last_slot = &raster->tiles[raster->slots - 1];
    return status;
}

glc_status glc_raster_swap_in(glc_raster *raster, const glc_raster_tile *tile) {
    if (tile < &raster->tiles[raster->slots - 1] || tile == raster->in_last_slot) return GLC_OK;
    raster->in_last_slot = NULL;
    GLC_TRY(upload_tile(raster, tile, false));
    raster->in_last_slot = tile;
    raster->gl->ctx->streamed_bytes +=
        glc_raster_pixels(tile) * group_count(raster) * GLC_TEXEL_BYTES;
    return GLC_OK;
}
