/* What the boids see, by one quad a step: a boid is a pixel, and its sums are three colors. */
#include "library/engines/raster/raster.h"
#include "library/gl/program.h"
#include "library/gl/texture.h"
#include "library/methods/flock/boids.h"

#include <stdlib.h>

enum { STATE, STARTS, MEMBERS, INPUTS }; /* texture units */

typedef struct raster_boids {
    glc_boids base;
    GLsizei lines; /* of a plane */
    size_t reserved_bytes;
    GLuint program, vertex_array, framebuffer;
    GLuint inputs[INPUTS], targets[GLC_SIGHT_PLANES];
} raster_boids;

static GLuint create_vectors(const glc_gl *gl, const char *name, GLsizei lines) {
    const GLuint texture = glc_texture_bind_new(gl, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32I, GLC_BOID_LINE, lines, 0, GL_RGBA_INTEGER, GL_INT,
                 NULL);
    return texture;
}

static GLuint upload_list(const glc_gl *gl, const char *name, const int32_t *list, size_t count) {
    const GLuint texture = glc_texture_bind_new(gl, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, GLC_KIN_LINE,
                 (GLsizei)(glc_kin_padded(count) / GLC_KIN_LINE), 0, GL_RED_INTEGER, GL_INT, list);
    return texture;
}

static glc_status create_targets(glc_gl *gl, raster_boids *boids) {
    GLenum attachments[GLC_SIGHT_PLANES];
    glGenFramebuffers(1, &boids->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, boids->framebuffer);
    for (GLenum p = 0; p < GLC_SIGHT_PLANES; p++) {
        attachments[p] = GL_COLOR_ATTACHMENT0 + p;
        boids->targets[p] = create_vectors(gl, "the boids' sight", boids->lines);
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[p], GL_TEXTURE_2D, boids->targets[p], 0);
    }
    glDrawBuffers(GLC_SIGHT_PLANES, attachments);
    return glc_raster_check_framebuffer(gl);
}

static glc_status build_program(glc_gl *gl, raster_boids *boids) {
    glc_defines defines = {.length = 0};
    glc_define(&defines, "BOID_LINE", GLC_BOID_LINE);
    glc_define(&defines, "KIN_LINE", GLC_KIN_LINE);
    GLC_TRY(glc_program_get(gl, "flock/boids.frag", &defines, &boids->program));
    glUseProgram(boids->program);
    glUniform1i(glGetUniformLocation(boids->program, "u_state"), STATE);
    glUniform1i(glGetUniformLocation(boids->program, "u_starts"), STARTS);
    glUniform1i(glGetUniformLocation(boids->program, "u_members"), MEMBERS);
    return GLC_OK;
}

static glc_status create(glc_context *ctx, const glc_kin *kin, glc_boids **out) {
    raster_boids *boids = glc_alloc(ctx, 1, sizeof *boids);
    if (!boids) return GLC_ERR_MEMORY;
    *out = &boids->base;
    const size_t plane = glc_boid_plane(kin->n);
    *boids = (raster_boids){.base = {ctx, kin}, .lines = (GLsizei)(plane / GLC_BOID_LINE)};
    glc_gl *gl = ctx->gl;
    const size_t members = (size_t)kin->starts[kin->n];
    const size_t bytes = (GLC_STATE_PLANES + GLC_SIGHT_PLANES) * plane * sizeof(glc_boid_vector) +
                         (glc_kin_padded(kin->n) + glc_kin_padded(members)) * sizeof(int32_t);
    glc_raster_drop_spare(ctx); /* so that it does not add to the memory that is reserved */
    GLC_TRY(glc_gl_reserve(gl, bytes));
    boids->reserved_bytes = bytes;
    glGenVertexArrays(1, &boids->vertex_array);
    boids->inputs[STATE] = create_vectors(gl, "boids", GLC_STATE_PLANES * boids->lines);
    boids->inputs[STARTS] = upload_list(gl, "where their kin start", kin->starts, kin->n);
    boids->inputs[MEMBERS] = upload_list(gl, "kin", kin->members, members);
    GLC_TRY(create_targets(gl, boids));
    return build_program(gl, boids);
}

static void destroy(glc_boids *base) {
    raster_boids *boids = (raster_boids *)base;
    if (!boids) return;
    glDeleteFramebuffers(1, &boids->framebuffer);
    glDeleteVertexArrays(1, &boids->vertex_array);
    glDeleteTextures(INPUTS, boids->inputs);
    glDeleteTextures(GLC_SIGHT_PLANES, boids->targets);
    glc_gl_unreserve(base->ctx->gl, boids->reserved_bytes);
    free(boids);
}

static void draw(const raster_boids *boids, const glc_boid_vector *state) {
    for (GLenum unit = 0; unit < INPUTS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, boids->inputs[unit]);
    }
    glActiveTexture(GL_TEXTURE0 + STATE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GLC_BOID_LINE, GLC_STATE_PLANES * boids->lines,
                    GL_RGBA_INTEGER, GL_INT, state);
    glBindFramebuffer(GL_FRAMEBUFFER, boids->framebuffer);
    glViewport(0, 0, GLC_BOID_LINE, boids->lines);
    glBindVertexArray(boids->vertex_array);
    glUseProgram(boids->program);
    glUniform1i(glGetUniformLocation(boids->program, "u_boids"), (GLint)boids->base.kin->n);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static glc_status look(glc_boids *base, const glc_boid_vector *state, glc_boid_vector *sight) {
    const raster_boids *boids = (raster_boids *)base;
    glc_gl *gl = base->ctx->gl;
    glc_gl_begin_pass(gl, "the boids look around");
    draw(boids, state);
    for (GLenum p = 0; p < GLC_SIGHT_PLANES; p++) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + p);
        glReadPixels(0, 0, GLC_BOID_LINE, boids->lines, GL_RGBA_INTEGER, GL_INT,
                     sight + p * glc_boid_plane(base->kin->n));
    }
    glc_gl_end_pass(gl);
    return glc_gl_check(gl, "reading what the boids see");
}

const glc_boids_ops glc_raster_boids_ops = {create, destroy, look};
