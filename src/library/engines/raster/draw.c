/* One center's quad (the paper's sections 4.1.1 and 4.2.2), and the targets that it is drawn into.
 */
#include "library/engines/raster/raster.h"

#include <stdlib.h>
#include <string.h>

/* With several passes, one texture unit goes to the partial sum. */
static glc_status build_passes(glc_raster *raster) {
    const size_t textures = glc_groups(raster->host.base.rows);
    const size_t units = raster->gl->limits.texture_units;
    const size_t each = textures <= units ? textures : units - 1;
    raster->pass_count = glc_div_up(textures, each);
    raster->passes = glc_alloc(raster->gl->ctx, raster->pass_count, sizeof *raster->passes);
    if (!raster->passes) return GLC_ERR_MEMORY;
    for (size_t p = 0; p < raster->pass_count; p++) {
        glc_raster_pass *pass = &raster->passes[p];
        pass->first_texture = p * each;
        pass->textures = glc_min(each, textures - p * each);
        pass->last = p + 1 == raster->pass_count;
        GLC_TRY(raster->backend->build_pass(raster, pass));
    }
    return GLC_OK;
}

glc_status glc_raster_check_framebuffer(glc_gl *gl) {
    const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    GLC_TRY(glc_gl_check(gl, "allocating a render target"));
    if (status == GL_FRAMEBUFFER_COMPLETE) return GLC_OK;
    return glc_fail(gl->ctx, GLC_ERR_UNSUPPORTED,
                    "%s cannot draw into float targets (status 0x%04X); use `GLC_ENGINE_CPU`",
                    gl->device.renderer, status);
}

glc_status glc_raster_create_targets(glc_raster *raster) {
    GLC_TRY(build_passes(raster));
    const GLsizei width = raster->tiles[0].width;
    const GLsizei height = raster->tiles[0].height;
    GLC_TRY(raster->backend->create_depth_target(raster, width, height));
    for (size_t i = 0; i < 2 && raster->pass_count > 1; i++) {
        raster->partial_sums[i] = glc_raster_create_texture(raster, width, height);
        glGenFramebuffers(1, &raster->partial_framebuffers[i]);
        glBindFramebuffer(GL_FRAMEBUFFER, raster->partial_framebuffers[i]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                               raster->backend->texture_target, raster->partial_sums[i], 0);
        GLC_TRY(glc_raster_check_framebuffer(raster->gl));
        glc_gl_name(raster->gl, GL_TEXTURE, raster->partial_sums[i], "partial sums %zu", i);
        glc_gl_name(raster->gl, GL_FRAMEBUFFER, raster->partial_framebuffers[i],
                    "target for partial sums %zu", i);
    }
    return GLC_OK;
}

void glc_raster_free_targets(glc_raster *raster) {
    glDeleteFramebuffers(2, raster->partial_framebuffers);
    glDeleteTextures(2, raster->partial_sums);
    raster->backend->free_depth_target(raster);
    free(raster->passes);
}

/* Nothing is less than a depth of 0, so no fragment passes on the last line's unused texels. */
static void mask_unused_texels(const glc_raster_tile *tile) {
    const GLsizei used = (GLsizei)(tile->count % (size_t)tile->width);
    if (used == 0) return;
    glEnable(GL_SCISSOR_TEST);
    glScissor(used, tile->height - 1, tile->width - used, 1);
    glClearDepth(0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void bind_texture(const glc_raster *raster, size_t unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(raster->backend->texture_target, texture);
}

static void bind_pass(const glc_raster *raster, const glc_raster_tile *tile, size_t p) {
    const glc_raster_pass *pass = &raster->passes[p];
    glBindFramebuffer(GL_FRAMEBUFFER,
                      pass->last ? raster->depth_framebuffer : raster->partial_framebuffers[p % 2]);
    raster->backend->use_pass(pass);
    const GLuint *textures = glc_raster_textures(raster, tile) + pass->first_texture;
    for (size_t i = 0; i < pass->textures; i++) bind_texture(raster, i, textures[i]);
    if (p > 0) bind_texture(raster, pass->partial_unit, raster->partial_sums[(p - 1) % 2]);
}

glc_status glc_raster_begin_tile(glc_raster *raster, const glc_raster_tile *tile) {
    GLC_TRY(raster->backend->begin(raster));
    GLC_TRY(glc_raster_swap_in(raster, tile));
    glc_gl_begin_pass(raster->gl, "clear depth and stencil");
    bind_pass(raster, tile, raster->pass_count - 1);
    glViewport(0, 0, tile->width, tile->height);
    glClearDepth(1);
    glClearStencil(0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    mask_unused_texels(tile);

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS); /* a tie keeps the earlier center */
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE); /* replace only where the depth test passes */
    glc_gl_end_pass(raster->gl);
    return GLC_OK;
}

static void draw_pass(const glc_raster *raster, const glc_raster_pass *pass,
                      const glc_raster_tile *tile, const float *center, float scale) {
    float padded[4 * GLC_RASTER_MAX_UNITS] = {0};
    const size_t first = 4 * pass->first_texture;
    const size_t count = glc_min(4 * pass->textures, raster->host.base.rows->d - first);
    memcpy(padded, center + first, count * sizeof *padded);
    const size_t p = (size_t)(pass - raster->passes);
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_BEFORE_DRAW, .pass = p});
    raster->backend->draw_pass(pass, tile, padded, scale);
    glc_raster_tell(&raster->observer, (glc_raster_event){GLC_RASTER_AFTER_DRAW, .pass = p});
}

static void draw_passes(const glc_raster *raster, const glc_raster_tile *tile, const float *center,
                        float scale) {
    for (size_t p = 0; p < raster->pass_count; p++) {
        const glc_raster_pass *pass = &raster->passes[p];
        glc_gl_begin_pass(raster->gl, "pass %zu: %s", p, pass->last ? "depth" : "partial sum");
        bind_pass(raster, tile, p);
        draw_pass(raster, pass, tile, center, scale);
        glc_gl_end_pass(raster->gl);
    }
}

void glc_raster_draw_center(glc_raster *raster, const glc_raster_tile *tile, const float *center,
                            float scale, GLint stencil_value) {
    glStencilFunc(GL_ALWAYS, stencil_value, 0xFF);
    if (raster->pass_count == 1)
        draw_pass(raster, raster->passes, tile, center, scale); /* bound since the clear */
    else
        draw_passes(raster, tile, center, scale);
    /* Every step here reads memory, so it counts for many of a compute shader's. */
    raster->unflushed_work += 32 * tile->count * raster->host.base.rows->d;
    if (raster->unflushed_work < raster->gl->limits.work) return;
    raster->unflushed_work = 0;
    glFlush();
}
