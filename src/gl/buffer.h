/* Shader storage buffers, counted against the memory limit. */
#ifndef GLC_GL_BUFFER_H
#define GLC_GL_BUFFER_H

#include "gl/gl.h"

typedef struct glc_buffer {
    GLuint name; /* 0: none */
    size_t bytes;
} glc_buffer;

/* Its contents are undefined. Destroy it after a failure too. */
glc_status glc_buffer_create(glc_gl *gl, size_t bytes, glc_buffer *buffer);
void glc_buffer_destroy(glc_gl *gl, glc_buffer *buffer);

/* For debuggers' captures. */
void glc_buffer_name(const glc_gl *gl, const glc_buffer *buffer, const char *name);

void glc_buffer_bind(const glc_buffer *buffer, GLuint binding);

/* Sets every 32-bit word. */
void glc_buffer_fill(const glc_buffer *buffer, uint32_t word);
void glc_buffer_write(const glc_buffer *buffer, size_t offset, size_t bytes, const void *data);

/* Waits for the work that writes the buffer, and fails if anything before it did. */
glc_status glc_buffer_read(glc_gl *gl, const glc_buffer *buffer, size_t offset, size_t bytes,
                           void *data);

#endif
