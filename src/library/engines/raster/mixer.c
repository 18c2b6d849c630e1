/* A mixture's arrays as float textures, each filled by one quad. A batch's rows are first gathered
 * from their tile. */
#include "library/engines/raster/raster.h"
#include "library/engines/shared/gpu_mixer.h"

typedef struct raster_mixer {
    glc_gpu_mixer base;
    size_t reserved_bytes;
    GLuint gather;
    GLuint textures[GLC_MIX_ARRAYS], framebuffers[GLC_MIX_ARRAYS];
} raster_mixer;

static const char *const samplers[GLC_MIX_ARRAYS] = {"u_white",  "u_densities", "u_verdicts",
                                                     "u_shares", "u_moments",   "u_totals",
                                                     "u_points", "u_weights",   "u_gaussians"};

static GLsizei lines_of(size_t elements) {
    return (GLsizei)glc_div_up(elements, GLC_MIX_LINE);
}

static size_t most_elements(const glc_gl *gl) {
    return GLC_MIX_LINE * gl->limits.texture_side;
}

static glc_status create_arrays(glc_gpu_mixer *base) {
    raster_mixer *mixer = (raster_mixer *)base;
    size_t bytes = 0;
    for (size_t a = 0; a < GLC_MIX_ARRAYS; a++)
        bytes += base->lines[a] * GLC_MIX_LINE * GLC_TEXEL_BYTES;
    GLC_TRY(glc_gl_reserve(base->gl, bytes));
    mixer->reserved_bytes = bytes;
    glGenFramebuffers(GLC_MIX_ARRAYS, mixer->framebuffers);
    for (size_t a = 0; a < GLC_MIX_ARRAYS; a++) {
        mixer->textures[a] = glc_raster_create_texture((glc_raster *)base->base.points,
                                                       GLC_MIX_LINE, (GLsizei)base->lines[a]);
        glc_gl_name(base->gl, GL_TEXTURE, mixer->textures[a], "mixture: %s", samplers[a]);
        glBindFramebuffer(GL_FRAMEBUFFER, mixer->framebuffers[a]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               mixer->textures[a], 0);
        GLC_TRY(glc_raster_check_framebuffer(base->gl));
    }
    for (const GLuint *program = base->programs; program < base->programs + GLC_MIX_PASSES;
         program++) {
        glUseProgram(*program);
        for (GLint a = 0; a < GLC_MIX_ARRAYS; a++)
            glUniform1i(glGetUniformLocation(*program, samplers[a]), a);
    }
    return glc_raster_gather_program(base->gl, &mixer->gather);
}

static glc_status load_rows(glc_gpu_mixer *base, size_t first) {
    _Static_assert((int)GLC_MIX_LINE == (int)GLC_GATHER_LINE, "rows are gathered into an array");
    const raster_mixer *mixer = (raster_mixer *)base;
    glc_raster *raster = (glc_raster *)base->base.points;
    const glc_raster_tile *tile = glc_raster_tile_of(raster, first);
    base->batch.count = glc_min(base->batch.count, tile->first + tile->count - first);
    return glc_raster_gather(raster, mixer->gather, first, base->batch.count,
                             mixer->framebuffers[GLC_MIX_ROWS]);
}

static void write_array(glc_gpu_mixer *base, glc_mix_array array, size_t count,
                        const float *values) {
    glBindTexture(GL_TEXTURE_2D, ((raster_mixer *)base)->textures[array]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GLC_MIX_LINE, lines_of(count), GL_RGBA, GL_FLOAT,
                    values);
}

static glc_status read_array(glc_gpu_mixer *base, glc_mix_array array, size_t count,
                             float *values) {
    glBindFramebuffer(GL_FRAMEBUFFER, ((raster_mixer *)base)->framebuffers[array]);
    glReadPixels(0, 0, GLC_MIX_LINE, lines_of(count), GL_RGBA, GL_FLOAT, values);
    return glc_gl_check(base->gl, "reading a mixture's results");
}

static void fill(glc_gpu_mixer *base, glc_mix_array array, size_t count) {
    const raster_mixer *mixer = (raster_mixer *)base;
    for (glc_mix_array a = GLC_MIX_ARRAYS; a-- > 0;) {
        glActiveTexture(GL_TEXTURE0 + a);
        glBindTexture(GL_TEXTURE_2D, a == array ? 0 : mixer->textures[a]);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, mixer->framebuffers[array]);
    glViewport(0, 0, GLC_MIX_LINE, lines_of(count));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static const glc_mixer_backend backend = {.shader = "raster/mixture.frag",
                                          .size = sizeof(raster_mixer),
                                          .most_elements = most_elements,
                                          .create_arrays = create_arrays,
                                          .load_rows = load_rows,
                                          .write = write_array,
                                          .read = read_array,
                                          .fill = fill};

static glc_status create(glc_mixer shape, glc_mixer **out) {
    glc_context *ctx = shape.points->ctx;
    if (ctx->options.profile == GLC_PROFILE_2007)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "a mixture's shaders need GLSL, so leave out `GLC_PROFILE_2007`");
    return glc_gpu_mixer_create(&backend, shape, out);
}

static void destroy(glc_mixer *base) {
    raster_mixer *mixer = (raster_mixer *)base;
    if (!mixer) return;
    glDeleteFramebuffers(GLC_MIX_ARRAYS, mixer->framebuffers);
    glDeleteTextures(GLC_MIX_ARRAYS, mixer->textures);
    glc_gl_unreserve(mixer->base.gl, mixer->reserved_bytes);
    glc_gpu_mixer_free(&mixer->base);
}

const glc_mixer_ops glc_raster_mixer_ops = {create, destroy, glc_gpu_mixer_expect,
                                            glc_gpu_mixer_most_rows};
