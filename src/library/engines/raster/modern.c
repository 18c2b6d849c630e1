/* The raster engine's back end on today's OpenGL: GLSL, and a framebuffer with float depth. */
#include "library/engines/raster/raster.h"
#include "library/gl/program.h"

static glc_status build_pass(glc_raster *raster, glc_raster_pass *pass) {
    glc_defines defines = {.length = 0};
    glc_define_each(&defines, "TEXTURE", pass->textures);
    glc_define(&defines, "METRIC", raster->metric);
    glc_define(&defines, "FIRST_PASS", pass->first_texture == 0);
    glc_define(&defines, "LAST_PASS", pass->last);
    GLC_TRY(glc_program_get(raster->gl, raster->backend->assign_shader, &defines, &pass->program));
    pass->center_location = glGetUniformLocation(pass->program, "u_center");
    pass->scale_location = glGetUniformLocation(pass->program, "u_scale");
    pass->partial_unit = pass->textures;

    GLint units[GLC_RASTER_MAX_UNITS];
    for (GLint i = 0; i < GLC_RASTER_MAX_UNITS; i++) units[i] = i;
    glUseProgram(pass->program);
    glUniform1iv(glGetUniformLocation(pass->program, "u_points"), (GLsizei)pass->textures, units);
    glUniform1i(glGetUniformLocation(pass->program, "u_partial"), (GLint)pass->partial_unit);
    return GLC_OK;
}

static glc_status create_depth_target(glc_raster *raster, GLsizei width, GLsizei height) {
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
    glBindVertexArray(raster->vertex_array);
    glc_gl_name(raster->gl, GL_VERTEX_ARRAY, raster->vertex_array, "quad");
    glc_gl_name(raster->gl, GL_RENDERBUFFER, raster->depth_stencil,
                "least distance (depth) and label (stencil)");
    glc_gl_name(raster->gl, GL_FRAMEBUFFER, raster->depth_framebuffer, "nearest center");
    return glc_raster_check_framebuffer(raster->gl);
}

static void free_depth_target(glc_raster *raster) {
    glDeleteFramebuffers(1, &raster->depth_framebuffer);
    glDeleteRenderbuffers(1, &raster->depth_stencil);
    glDeleteVertexArrays(1, &raster->vertex_array);
}

static glc_status begin(glc_raster *raster) {
    glBindVertexArray(raster->vertex_array);
    return GLC_OK;
}

static void use_pass(const glc_raster_pass *pass) {
    glUseProgram(pass->program);
}

static void draw_pass(const glc_raster_pass *pass, const glc_raster_tile *tile, const float *center,
                      float scale) {
    (void)tile;
    glUniform4fv(pass->center_location, (GLsizei)pass->textures, center);
    glUniform1f(pass->scale_location, scale);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void read_uniforms(const glc_raster_pass *pass, float *center, float *scale) {
    if (pass->center_location >= 0) glGetUniformfv(pass->program, pass->center_location, center);
    if (pass->scale_location >= 0) glGetUniformfv(pass->program, pass->scale_location, scale);
}

static glc_status draw_flat(glc_raster *raster, const glc_raster_tile *tile, float depth) {
    (void)tile;
    GLuint program = 0;
    GLC_TRY(glc_program_get(raster->gl, "raster/flat.frag", &glc_no_defines, &program));
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "u_depth"), depth);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    return GLC_OK;
}

const glc_raster_backend glc_raster_modern = {
    .assign_shader = "raster/assign.frag",
    .texture_target = GL_TEXTURE_2D,
    .build_pass = build_pass,
    .create_depth_target = create_depth_target,
    .free_depth_target = free_depth_target,
    .begin = begin,
    .use_pass = use_pass,
    .draw_pass = draw_pass,
    .read_uniforms = read_uniforms,
    .draw_flat = draw_flat,
};
