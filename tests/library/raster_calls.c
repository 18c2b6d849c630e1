/* The raster engine is the paper's method. The linker sends its draws and readbacks through here,
 * where they are recorded with the state that the driver itself reports. */
#include "library/gl/gl.h"
#include "library/support.h"

typedef struct draw {
    GLint depth_test, depth_func, depth_write, stencil_test, stencil_func, reference;
    GLint on_stencil_fail, on_depth_fail, on_depth_pass;
    GLint textures; /* RGBA32F ones, on the units from 0 up */
    GLsizei vertices;
} draw;

static draw draws[512];
static size_t draw_count, readback_count, draws_before_readback;
static GLenum readback_format, readback_type;
static GLfloat depth_seen[3 * 2];

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void __real_glDrawArrays(GLenum mode, GLint first, GLsizei count);
void __wrap_glDrawArrays(GLenum mode, GLint first, GLsizei count);
void __real_glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                         GLenum type, void *pixels);
void __wrap_glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                         GLenum type, void *pixels);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static GLint get(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static GLint count_float_textures(void) {
    const GLint active = get(GL_ACTIVE_TEXTURE);
    GLint count = -1;
    for (GLint format = GL_RGBA32F; format == GL_RGBA32F;) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)++count);
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
    }
    glActiveTexture((GLenum)active);
    return count;
}

void __wrap_glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    CHECK(draw_count < COUNT(draws));
    draws[draw_count++] = (draw){get(GL_DEPTH_TEST),
                                 get(GL_DEPTH_FUNC),
                                 get(GL_DEPTH_WRITEMASK),
                                 get(GL_STENCIL_TEST),
                                 get(GL_STENCIL_FUNC),
                                 get(GL_STENCIL_REF),
                                 get(GL_STENCIL_FAIL),
                                 get(GL_STENCIL_PASS_DEPTH_FAIL),
                                 get(GL_STENCIL_PASS_DEPTH_PASS),
                                 count_float_textures(),
                                 count};
    __real_glDrawArrays(mode, first, count);
}

void __wrap_glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                         GLenum type, void *pixels) {
    if (readback_count++ == 0) {
        draws_before_readback = draw_count;
        if (width == 3 && height == 2)
            __real_glReadPixels(0, 0, 3, 2, GL_DEPTH_COMPONENT, GL_FLOAT, depth_seen);
    }
    readback_format = format;
    readback_type = type;
    __real_glReadPixels(x, y, width, height, format, type, pixels);
}

/* One iteration, which is two assignments. */
static void record(glc_context *ctx, const float *x, size_t n, size_t d, uint32_t k) {
    draw_count = readback_count = 0;
    glc_kmeans_options options = until_stable(k);
    options.max_iter = 1;
    glc_result *result = fit(ctx, &(glc_matrix){x, n, d, 0, GLC_FLOAT32}, NULL, NULL, &options);
    CHECK(strcmp(result->engine, "raster") == 0 && result->assignments == 2);
    glc_result_destroy(result);
}

static void one_quad_for_each_center(glc_context *ctx, uint32_t k, GLenum type) {
    enum { N = 300, D = 9 };
    float x[N * D];
    for (size_t i = 0; i < COUNT(x); i++) x[i] = (float)(1 + any_unit());
    record(ctx, x, N, D, k);
    CHECK(draw_count == 2 * (size_t)k && readback_count == 2 && draws_before_readback == k);
    CHECK(readback_format == GL_STENCIL_INDEX && readback_type == type);
    for (size_t i = 0; i < draw_count; i++) {
        const draw expected = {GL_TRUE, GL_LESS, GL_TRUE,    GL_TRUE, GL_ALWAYS, (GLint)(i % k),
                               GL_KEEP, GL_KEEP, GL_REPLACE, 3,       4};
        CHECK(memcmp(&draws[i], &expected, sizeof expected) == 0);
    }
}

/* Five points on 3 x 2 pixels, with one center at 1. Their dist2 is below 128. */
static void depth_is_squared_distance(glc_context *ctx) {
    const float x[] = {1, 2, 4, 6, 11};
    record(ctx, x, COUNT(x), 1, 1);
    for (size_t i = 0; i < COUNT(x); i++) CHECK(depth_seen[i] * 128 == (x[i] - 1) * (x[i] - 1));
    CHECK(depth_seen[5] == 0); /* masked: no fragment passed there */
}

int main(void) {
    glc_context *ctx = open_engine(GLC_ENGINE_RASTER, 1);
    one_quad_for_each_center(ctx, 5, GL_BYTE);
    one_quad_for_each_center(ctx, 128, GL_BYTE);
    one_quad_for_each_center(ctx, 129, GL_UNSIGNED_BYTE);
    one_quad_for_each_center(ctx, 256, GL_UNSIGNED_BYTE);
    depth_is_squared_distance(ctx);
    glc_context_destroy(ctx);
    return 0;
}
