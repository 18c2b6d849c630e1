#include "library/gl/debug.h"

#include <stdarg.h>
#include <stdio.h>

enum { NAME_BYTES = 96 };

void glc_gl_name(const glc_gl *gl, GLenum kind, GLuint object, const char *format, ...) {
    if (!gl->debug_names || object == 0) return;
    char name[NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    glObjectLabel(kind, object, -1, name);
}

void glc_gl_begin_pass(const glc_gl *gl, const char *format, ...) {
    if (!gl->debug_names) return;
    char name[NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

void glc_gl_end_pass(const glc_gl *gl) {
    if (gl->debug_names) glPopDebugGroup();
}
