/* One center's quad (the paper's sections 4.1.1 and 4.2.2), and the targets that it is drawn into.
 */
#include "engine/raster/raster.h"
#include "gl/program.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_UNITS = 32 };

static glc_status build_pass(glc_raster *raster, glc_raster_pass *pass, bool last) {
    glc_defines defines = {.length = 0};
    glc_define_each(&defines, "TEXTURE", pass->textures);
    glc_define(&defines, "FIRST_PASS", pass->first_texture == 0);
    glc_define(&defines, "LAST_PASS", last);
    GLC_TRY(glc_program_get(raster->gl, "raster/assign.frag", &defines, &pass->program));
    pass->center_location = glGetUniformLocation(pass->program, "u_center");
    pass->scale_location = glGetUniformLocation(pass->program, "u_scale");

    GLint units[MAX_UNITS];
    for (GLint i = 0; i < MAX_UNITS; i++) units[i] = i;
    glUseProgram(pass->program);
    glUniform1iv(glGetUniformLocation(pass->program, "u_points"), (GLsizei)pass->textures, units);
    glUniform1i(glGetUniformLocation(pass->program, "u_partial"), (GLint)pass->textures);
    return GLC_OK;
}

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
        GLC_TRY(build_pass(raster, pass, p + 1 == raster->pass_count));
    }
    return GLC_OK;
}

static glc_status check_framebuffer(glc_gl *gl) {
    const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    GLC_TRY(glc_gl_check(gl, "allocating a render target"));
    if (status == GL_FRAMEBUFFER_COMPLETE) return GLC_OK;
    return glc_fail(gl->ctx, GLC_ERR_UNSUPPORTED,
                    "%s cannot draw into float targets (status 0x%04X); use --engine cpu",
                    gl->device.renderer, status);
}

glc_status glc_raster_create_targets(glc_raster *raster) {
    GLC_TRY(build_passes(raster));
    const GLsizei width = raster->tiles[0].width;
    const GLsizei height = raster->tiles[0].height;
    const size_t bytes = (size_t)width * (size_t)height * (raster->pass_count > 1 ? 8 + 2 * 16 : 8);
    GLC_TRY(glc_gl_reserve(raster->gl, bytes));
    raster->reserved_bytes += bytes;

    glGenVertexArrays(1, &raster->vertex_array);
    glGenRenderbuffers(1, &raster->depth_stencil);
    glBindRenderbuffer(GL_RENDERBUFFER, raster->depth_stencil);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH32F_STENCIL8, width, height);
    glGenFramebuffers(1, &raster->depth_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, raster->depth_framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                              raster->depth_stencil);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    GLC_TRY(check_framebuffer(raster->gl));

    for (size_t i = 0; i < 2 && raster->pass_count > 1; i++) {
        raster->partial_sums[i] = glc_raster_create_texture(raster->gl, width, height);
        glGenFramebuffers(1, &raster->partial_framebuffers[i]);
        glBindFramebuffer(GL_FRAMEBUFFER, raster->partial_framebuffers[i]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               raster->partial_sums[i], 0);
        GLC_TRY(check_framebuffer(raster->gl));
    }
    return GLC_OK;
}

void glc_raster_free_targets(glc_raster *raster) {
    glDeleteFramebuffers(2, raster->partial_framebuffers);
    glDeleteTextures(2, raster->partial_sums);
    glDeleteFramebuffers(1, &raster->depth_framebuffer);
    glDeleteRenderbuffers(1, &raster->depth_stencil);
    glDeleteVertexArrays(1, &raster->vertex_array);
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

static void bind_texture(size_t unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

static void bind_pass(const glc_raster *raster, const glc_raster_tile *tile, size_t p) {
    const glc_raster_pass *pass = &raster->passes[p];
    const bool last = p + 1 == raster->pass_count;
    glBindFramebuffer(GL_FRAMEBUFFER,
                      last ? raster->depth_framebuffer : raster->partial_framebuffers[p % 2]);
    glUseProgram(pass->program);
    for (size_t i = 0; i < pass->textures; i++)
        bind_texture(i, tile->textures[pass->first_texture + i]);
    if (p > 0) bind_texture(pass->textures, raster->partial_sums[(p - 1) % 2]);
}

void glc_raster_begin_tile(glc_raster *raster, const glc_raster_tile *tile) {
    bind_pass(raster, tile, raster->pass_count - 1);
    glBindVertexArray(raster->vertex_array);
    glViewport(0, 0, tile->width, tile->height);
    glClearDepth(1);
    glClearStencil(0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    mask_unused_texels(tile);

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS); /* a tie keeps the earlier center */
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE); /* replace only where the depth test passes */
}

static void draw_pass(const glc_raster *raster, const glc_raster_pass *pass, const float *center,
                      float scale) {
    float padded[4 * MAX_UNITS] = {0};
    const size_t first = 4 * pass->first_texture;
    const size_t count = glc_min(4 * pass->textures, raster->host.base.rows->d - first);
    memcpy(padded, center + first, count * sizeof *padded);
    glUniform4fv(pass->center_location, (GLsizei)pass->textures, padded);
    glUniform1f(pass->scale_location, scale);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void glc_raster_draw_center(glc_raster *raster, const glc_raster_tile *tile, const float *center,
                            float scale, GLint stencil_value) {
    glStencilFunc(GL_ALWAYS, stencil_value, 0xFF);
    for (size_t p = 0; p < raster->pass_count; p++) {
        if (raster->pass_count > 1) bind_pass(raster, tile, p);
        draw_pass(raster, &raster->passes[p], center, scale);
    }
    /* Every step here reads memory, so it counts for many of a compute shader's. */
    raster->unflushed_work += 32 * tile->count * raster->host.base.rows->d;
    if (raster->unflushed_work < raster->gl->limits.work) return;
    raster->unflushed_work = 0;
    glFlush();
}
