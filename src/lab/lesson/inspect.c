#include "lab/lesson/inspect.h"

#include "lab/lesson/sample.h"

#include <stdlib.h>

json_t *inspect_bytes(const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *in = bytes;
    char *text = malloc(4 * glc_div_up(size, 3) + 1);
    if (!text) return NULL;
    size_t length = 0;
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (size_t j = i; j < i + 3; j++) group = group << 8 | (j < size ? in[j] : 0U);
        for (size_t j = 0; j < 4; j++)
            text[length++] = (char)(i + j <= size ? digits[group >> (18 - 6 * j) & 63] : '=');
    }
    json_t *string = json_stringn_nocheck(text, length);
    free(text);
    return string;
}

json_t *inspect_pixels(const glc_raster *raster, GLenum format) {
    float pixels[4 * SAMPLE_MAX_ROWS] = {0};
    const bool stencil = format == GL_STENCIL_INDEX;
    const size_t color_bytes = format == GL_RGBA ? GLC_TEXEL_BYTES : sizeof(float);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, raster->tiles->width, raster->tiles->height, format,
                 stencil ? GL_UNSIGNED_BYTE : GL_FLOAT, pixels);
    return inspect_bytes(pixels, glc_raster_pixels(raster->tiles) * (stencil ? 1 : color_bytes));
}

json_t *inspect_texture(const glc_raster *raster, size_t index) {
    float texels[4 * SAMPLE_MAX_ROWS] = {0};
    glBindTexture(raster->backend->texture_target, raster->textures[index]);
    glGetTexImage(raster->backend->texture_target, 0, GL_RGBA, GL_FLOAT, texels);
    return inspect_bytes(texels, glc_raster_pixels(raster->tiles) * GLC_TEXEL_BYTES);
}

json_t *inspect_depth_bits(const glc_raster *raster) {
    GLint bits = 0;
    glGetFramebufferAttachmentParameteriv(
        GL_FRAMEBUFFER, raster->depth_framebuffer ? GL_DEPTH_ATTACHMENT : GL_DEPTH,
        GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, &bits);
    return json_integer(bits);
}

static GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/* The page has the names of the enumerants. */
json_t *inspect_state(const glc_raster *raster) {
    GLint viewport[4] = {0};
    glGetIntegerv(GL_VIEWPORT, viewport);
    const GLint framebuffer = integer(GL_DRAW_FRAMEBUFFER_BINDING);
    char target[64] = "";
    if (framebuffer && raster->gl->debug_names)
        glGetObjectLabel(GL_FRAMEBUFFER, (GLuint)framebuffer, sizeof target, NULL, target);
    return json_pack("{si ss s[iiii] sb si sb s[iii] s[iii]}", "framebuffer", framebuffer, "target",
                     target, "viewport", viewport[0], viewport[1], viewport[2], viewport[3],
                     "depthTest", glIsEnabled(GL_DEPTH_TEST), "depthFunc", integer(GL_DEPTH_FUNC),
                     "stencilTest", glIsEnabled(GL_STENCIL_TEST), "stencilFunc",
                     integer(GL_STENCIL_FUNC), integer(GL_STENCIL_REF),
                     integer(GL_STENCIL_VALUE_MASK) & 0xFF, "stencilOp", integer(GL_STENCIL_FAIL),
                     integer(GL_STENCIL_PASS_DEPTH_FAIL), integer(GL_STENCIL_PASS_DEPTH_PASS));
}

json_t *inspect_uniforms(const glc_raster *raster, const glc_raster_pass *pass) {
    float values[8] = {0};
    raster->backend->read_uniforms(pass, values, values + 4);
    return inspect_bytes(values, 5 * sizeof *values);
}
