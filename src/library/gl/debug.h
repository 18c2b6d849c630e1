/* KHR_debug names, so that a capture in apitrace or RenderDoc reads like the algorithm. Without the
 * extension these do nothing. */
#ifndef GLC_GL_DEBUG_H
#define GLC_GL_DEBUG_H

#include "library/gl/gl.h"

/* `kind` is GL_TEXTURE, GL_BUFFER and so on. The object must have been bound once. */
void glc_gl_name(const glc_gl *gl, GLenum kind, GLuint object, const char *format, ...)
    GLC_PRINTF(4);

/* Bracket a pass. They nest, and every begin needs its end, on failure too. */
void glc_gl_begin_pass(const glc_gl *gl, const char *format, ...) GLC_PRINTF(2);
void glc_gl_end_pass(const glc_gl *gl);

#endif
