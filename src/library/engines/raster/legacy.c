/* The raster engine's back end in the 2007 profile: ARB fragment programs, rectangle textures,
 * quads in immediate mode, and 24-bit depth. Nothing here is newer than OpenGL 1.5, but for the
 * extensions that gl/gl.c checks for. */
#include "library/engines/raster/legacy_targets.h"
#include "library/gl/program.h"

enum { PARTIAL_UNIT = 8, SCALE_PARAMETER = 8 }; /* as in legacy/assign.fp */

static glc_status build_pass(glc_raster *raster, glc_raster_pass *pass) {
    glc_defines defines = {.length = 0};
    glc_define(&defines, "TEXTURES", (long)pass->textures);
    glc_define(&defines, "LUMINANCE", raster->texel.format == GL_LUMINANCE);
    glc_define(&defines, "LUMINANCE_ALPHA", raster->texel.format == GL_LUMINANCE_ALPHA);
    glc_define(&defines, "RGB", raster->texel.format == GL_RGB);
    glc_define(&defines, "FIRST_PASS", pass->first_texture == 0);
    glc_define(&defines, "LAST_PASS", pass->last);
    pass->partial_unit = PARTIAL_UNIT;
    return glc_program_get(raster->gl, raster->backend->assign_shader, &defines, &pass->program);
}

/* The stencil test compares with the value that it writes. Centers come in ascending order, so
 * with GL_GEQUAL a center passes every earlier one's label, and fails on this greatest value.
 * The 256th center of a round does draw on the padding, but nothing reads it there. */
static void mask_padding(void) {
    glClearStencil(0xFF);
    glClear(GL_STENCIL_BUFFER_BIT);
}

static glc_status begin(glc_raster *raster) {
    GLC_TRY(glc_legacy_select_targets(raster));
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
    return GLC_OK;
}

static void use_pass(const glc_raster_pass *pass) {
    const GLboolean color = !pass->last; /* the depth target's own colors are of no use */
    glColorMask(color, color, color, color);
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, pass->program);
}

/* A rectangle texture's coordinates count texels, so each pixel's center meets its own texel's. */
static void draw_quad(const glc_raster_tile *tile) {
    static const GLint corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    glBegin(GL_QUADS);
    for (size_t i = 0; i < GLC_COUNT(corners); i++) {
        glTexCoord2i(corners[i][0] * tile->width, corners[i][1] * tile->height);
        glVertex2i(2 * corners[i][0] - 1, 2 * corners[i][1] - 1);
    }
    glEnd();
}

static void draw_pass(const glc_raster_pass *pass, const glc_raster_tile *tile, const float *center,
                      float scale) {
    for (size_t i = 0; i < pass->textures; i++)
        glProgramLocalParameter4fvARB(GL_FRAGMENT_PROGRAM_ARB, (GLuint)i, center + 4 * i);
    glProgramLocalParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, SCALE_PARAMETER, scale, 0, 0, 0);
    draw_quad(tile);
}

static void read_uniforms(const glc_raster_pass *pass, float *center, float *scale) {
    (void)pass;
    glGetProgramLocalParameterfvARB(GL_FRAGMENT_PROGRAM_ARB, 0, center);
    glGetProgramLocalParameterfvARB(GL_FRAGMENT_PROGRAM_ARB, SCALE_PARAMETER, scale);
}

static glc_status draw_flat(glc_raster *raster, const glc_raster_tile *tile, float depth) {
    GLuint program = 0;
    GLC_TRY(glc_program_get(raster->gl, "legacy/flat.fp", &glc_no_defines, &program));
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, program);
    glProgramLocalParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 0, depth, 0, 0, 0);
    draw_quad(tile);
    return GLC_OK;
}

static const glc_texel_format narrow_texels[] = {{GL_LUMINANCE32F_ARB, GL_LUMINANCE, 1},
                                                 {GL_LUMINANCE_ALPHA32F_ARB, GL_LUMINANCE_ALPHA, 2},
                                                 {GL_RGB32F_ARB, GL_RGB, 3}};

const glc_raster_backend glc_raster_legacy = {
    .assign_shader = "legacy/assign.fp",
    .texture_target = GL_TEXTURE_RECTANGLE,
    .depth_step = 0x1p-24F,
    .stencil_test = GL_GEQUAL,
    .has_spare_unit = true,
    .narrow_texels = narrow_texels,
    .build_pass = build_pass,
    .create_depth_target = glc_legacy_create_depth_target,
    .create_partial_target = glc_legacy_create_partial_target,
    .free_targets = glc_legacy_free_targets,
    .bind_target = glc_legacy_bind_target,
    .mask_padding = mask_padding,
    .begin = begin,
    .use_pass = use_pass,
    .draw_pass = draw_pass,
    .read_uniforms = read_uniforms,
    .draw_flat = draw_flat,
};
