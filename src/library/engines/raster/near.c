/* Near rows by one quad a batch: a patch is a pixel, and its 64 bits are two colors. */
#include "library/engines/near.h"

#include "library/engines/raster/raster.h"
#include "library/gl/program.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS, PAIRS, BITS, TEXTURES }; /* the first two are texture units */
enum { LONGEST_LINE = 16384, PAIR_BYTES = GLC_PAIR_PATCHES * sizeof(uint64_t) };

typedef struct raster_near {
    glc_near base;
    size_t line; /* texels in a line of the rows' texture */
    size_t reserved_bytes;
    GLuint program, vertex_array, framebuffer, textures[TEXTURES];
    uint64_t *bits; /* a batch's readback */
} raster_near;

static void bind_new_texture(raster_near *near, size_t which, const char *name) {
    glGenTextures(1, &near->textures[which]);
    glBindTexture(GL_TEXTURE_2D, near->textures[which]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glc_gl_name(near->base.ctx->gl, GL_TEXTURE, near->textures[which], "%s", name);
}

static glc_status upload(raster_near *near, size_t lines) {
    const glc_rows *rows = near->base.rows;
    float *texels = glc_alloc(near->base.ctx, lines * near->line, GLC_TEXEL_BYTES);
    if (!texels) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < rows->n; i++)
        memcpy(texels + 4 * i * glc_groups(rows), glc_row(rows, i), rows->d * sizeof *texels);
    bind_new_texture(near, ROWS, "tiles");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, (GLsizei)near->line, (GLsizei)lines, 0, GL_RGBA,
                 GL_FLOAT, texels);
    free(texels);
    return glc_gl_check(near->base.ctx->gl, "uploading the rows");
}

static glc_status create_target(raster_near *near) {
    const GLsizei pairs = (GLsizei)near->base.most_pairs;
    near->bits = glc_alloc(near->base.ctx, near->base.most_pairs, PAIR_BYTES);
    if (!near->bits) return GLC_ERR_MEMORY;
    bind_new_texture(near, PAIRS, "pairs of tiles");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32I, 1, pairs, 0, GL_RG_INTEGER, GL_INT, NULL);
    bind_new_texture(near, BITS, "patches");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32UI, GLC_PAIR_PATCHES, pairs, 0, GL_RG_INTEGER,
                 GL_UNSIGNED_INT, NULL);
    glGenVertexArrays(1, &near->vertex_array);
    glGenFramebuffers(1, &near->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, near->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           near->textures[BITS], 0);
    return glc_raster_check_framebuffer(near->base.ctx->gl);
}

static glc_status build_program(raster_near *near) {
    glc_defines defines = {.length = 0};
    glc_define(&defines, "ROW_VEC4S", (long)glc_groups(near->base.rows));
    glc_define(&defines, "METRIC", near->base.rows->metric);
    glc_define(&defines, "LINE", (long)near->line);
    glc_define_each(&defines, "ROW", GLC_PATCH_SIDE);
    GLC_TRY(glc_program_get(near->base.ctx->gl, "raster/near.frag", &defines, &near->program));
    glUseProgram(near->program);
    glUniform1i(glGetUniformLocation(near->program, "u_rows"), ROWS);
    glUniform1i(glGetUniformLocation(near->program, "u_pairs"), PAIRS);
    glUniform1f(glGetUniformLocation(near->program, "u_limit"), near->base.limit);
    return GLC_OK;
}

static glc_status create(const glc_near *wanted, glc_near **out) {
    glc_context *ctx = wanted->ctx;
    glc_gl *gl = ctx->gl;
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    const size_t line = glc_min((size_t)side, LONGEST_LINE);
    const size_t groups = glc_groups(wanted->rows);
    const size_t lines = glc_div_up(wanted->rows->n * groups, line);
    const size_t widest = gl->limits.loop_steps / GLC_PATCH_SIDE - 2;
    if (lines > line || groups > widest)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "the raster engine finds neighbors in at most %zu values and %zu columns; "
                        "use `GLC_ENGINE_CPU`",
                        4 * line * line, 4 * widest);
    raster_near *near = glc_alloc(ctx, 1, sizeof *near);
    if (!near) return GLC_ERR_MEMORY;
    *near = (raster_near){*wanted, .line = line};
    *out = &near->base;

    glc_raster_drop_spare(ctx); /* so that it does not add to the memory that is reserved */
    const size_t by_size = glc_min(line, glc_gl_available(gl) / 4 / PAIR_BYTES);
    const double steps = (double)wanted->rows->n * (double)wanted->rows->n * 16 * (double)groups;
    const size_t by_work = glc_gl_work(gl, steps) / (16 * groups * GLC_NEAR_TILE * GLC_NEAR_TILE);
    near->base.most_pairs = glc_max(1, glc_min(wanted->most_pairs, glc_min(by_size, by_work)));
    const size_t bytes = lines * line * GLC_TEXEL_BYTES + near->base.most_pairs * PAIR_BYTES;
    GLC_TRY(glc_gl_reserve(gl, bytes));
    near->reserved_bytes = bytes;
    GLC_TRY(upload(near, lines));
    GLC_TRY(create_target(near));
    return build_program(near);
}

static void destroy(glc_near *base) {
    raster_near *near = (raster_near *)base;
    if (!near) return;
    glDeleteFramebuffers(1, &near->framebuffer);
    glDeleteVertexArrays(1, &near->vertex_array);
    glDeleteTextures(TEXTURES, near->textures);
    glc_gl_unreserve(base->ctx->gl, near->reserved_bytes);
    free(near->bits);
    free(near);
}

static glc_status find(glc_near *base, const glc_tile_pair *pairs, size_t count, glc_patch *patches,
                       size_t *found) {
    const raster_near *near = (raster_near *)base;
    glc_gl *gl = base->ctx->gl;
    glc_gl_begin_pass(gl, "find near rows");
    for (GLenum unit = ROWS; unit <= PAIRS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, near->textures[unit]);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, (GLsizei)count, GL_RG_INTEGER, GL_INT, pairs);
    glActiveTexture(GL_TEXTURE0);
    glBindFramebuffer(GL_FRAMEBUFFER, near->framebuffer);
    glViewport(0, 0, GLC_PAIR_PATCHES, (GLsizei)count);
    glBindVertexArray(near->vertex_array);
    glUseProgram(near->program);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glReadPixels(0, 0, GLC_PAIR_PATCHES, (GLsizei)count, GL_RG_INTEGER, GL_UNSIGNED_INT,
                 near->bits);
    glc_gl_end_pass(gl);
    GLC_TRY(glc_gl_check(gl, "reading which rows are near"));
    *found = 0;
    for (size_t p = 0; p < count; p++)
        *found += glc_list_patches(pairs[p], near->bits + p * GLC_PAIR_PATCHES, patches + *found);
    return GLC_OK;
}

const glc_near_ops glc_raster_near_ops = {create, destroy, find};
