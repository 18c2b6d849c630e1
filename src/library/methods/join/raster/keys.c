/* A join's keys as one texture. A load sends them all, which costs less than one line of fragments
 * for each window. */
#include "library/gl/texture.h"
#include "library/methods/join/raster/raster.h"

#include <stdlib.h>

enum { WIDEST = 16384 };

GLuint glc_raster_create_words(glc_gl *gl, const char *name, size_t width, size_t height) {
    const GLuint texture = glc_texture_bind_new(gl, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, (GLsizei)width, (GLsizei)height, 0, GL_RED_INTEGER,
                 GL_UNSIGNED_INT, NULL);
    return texture;
}

static glc_status check_room(glc_context *ctx, const glc_key_texture *keys, size_t lines) {
    if (lines <= keys->height) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                    "the raster engine joins at most %zu keys, and these windows and arrivals have "
                    "%zu; use `GLC_ENGINE_CPU`",
                    keys->width * keys->height, keys->width * lines);
}

/* Full windows must fit. A full batch may not, but a short stream never brings one. */
glc_status glc_key_texture_create(const glc_joiner *joiner, glc_key_texture *keys) {
    glc_context *ctx = joiner->ctx;
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    keys->width = glc_min((size_t)side, WIDEST);
    size_t most_lines = 0;
    size_t window_lines = 0;
    for (size_t s = 0; s < joiner->stream_count; s++) {
        keys->attributes[s] = glc_alloc(ctx, joiner->attributes[s], sizeof(glc_key_attribute));
        if (!keys->attributes[s]) return GLC_ERR_MEMORY;
        const size_t capacity = joiner->capacity[s];
        const size_t window = capacity - glc_min(capacity, joiner->batch);
        most_lines += joiner->attributes[s] * glc_div_up(capacity, keys->width);
        window_lines += joiner->attributes[s] * glc_div_up(window, keys->width);
    }
    keys->height = glc_min(most_lines, (size_t)side);
    GLC_TRY(check_room(ctx, keys, window_lines));
    const size_t bytes = keys->width * keys->height * sizeof(uint32_t);
    GLC_TRY(glc_gl_reserve(ctx->gl, bytes));
    keys->reserved_bytes = bytes;
    keys->name = glc_raster_create_words(ctx->gl, "keys", keys->width, glc_max(1, keys->height));
    return glc_gl_check(ctx->gl, "allocating the keys");
}

void glc_key_texture_free(glc_gl *gl, glc_key_texture *keys) {
    glDeleteTextures(1, &keys->name);
    glc_gl_unreserve(gl, keys->reserved_bytes);
    for (size_t s = 0; s < GLC_MAX_JOIN_STREAMS; s++) free(keys->attributes[s]);
}

static void find_range(glc_key_attribute *attribute, const uint32_t *values, size_t count) {
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] != GLC_JOIN_NO_KEY && values[i] < lowest) lowest = values[i];
        if (values[i] > highest) highest = values[i];
    }
    attribute->lowest = lowest;
    attribute->highest = highest;
}

static void upload(size_t width, GLint line, const uint32_t *values, size_t count) {
    for (size_t first = 0; first < count; first += width)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, line++, (GLsizei)glc_min(width, count - first), 1,
                        GL_RED_INTEGER, GL_UNSIGNED_INT, values + first);
}

glc_status glc_key_texture_load(const glc_joiner *joiner, glc_key_texture *keys,
                                const glc_join_keys *streams) {
    size_t lines = 0;
    for (size_t s = 0; s < joiner->stream_count; s++)
        for (size_t l = 0; l < joiner->attributes[s]; l++) {
            keys->attributes[s][l].first_line = (GLint)lines;
            lines += glc_div_up(streams[s].count, keys->width);
        }
    GLC_TRY(check_room(joiner->ctx, keys, lines));
    glBindTexture(GL_TEXTURE_2D, keys->name);
    for (size_t s = 0; s < joiner->stream_count; s++)
        for (size_t l = 0; l < joiner->attributes[s]; l++) {
            glc_key_attribute *attribute = &keys->attributes[s][l];
            find_range(attribute, streams[s].attributes[l], streams[s].count);
            upload(keys->width, attribute->first_line, streams[s].attributes[l], streams[s].count);
        }
    return glc_gl_check(joiner->ctx->gl, "uploading the keys");
}
