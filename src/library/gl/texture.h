/* Textures that hold numbers. */
#ifndef GLC_GL_TEXTURE_H
#define GLC_GL_TEXTURE_H

#include "library/gl/debug.h"

/* A GL_TEXTURE_2D without filtering or storage. `name` is for debuggers' captures. */
static inline GLuint glc_texture_bind_new(const glc_gl *gl, const char *name) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glc_gl_name(gl, GL_TEXTURE, texture, "%s", name);
    return texture;
}

#endif
