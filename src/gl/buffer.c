#include "gl/buffer.h"

#include "gl/debug.h"

glc_status glc_buffer_create(glc_gl *gl, size_t bytes, glc_buffer *buffer) {
    GLC_TRY(glc_gl_reserve(gl, bytes));
    buffer->bytes = bytes;
    glGenBuffers(1, &buffer->name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    /* Small reads from immutable storage are much quicker on NVIDIA's driver. */
    if (gl->limits.buffer_storage)
        glBufferStorage(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, GL_DYNAMIC_STORAGE_BIT);
    else
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, NULL, GL_DYNAMIC_COPY);
    return glc_gl_check(gl, "allocating a buffer");
}

void glc_buffer_destroy(glc_gl *gl, glc_buffer *buffer) {
    glDeleteBuffers(1, &buffer->name);
    glc_gl_unreserve(gl, buffer->bytes);
    *buffer = (glc_buffer){0};
}

void glc_buffer_name(const glc_gl *gl, const glc_buffer *buffer, const char *name) {
    glc_gl_name(gl, GL_BUFFER, buffer->name, "%s", name);
}

void glc_buffer_bind(const glc_buffer *buffer, GLuint binding) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer->name);
}

void glc_buffer_fill(const glc_buffer *buffer, uint32_t word) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}

void glc_buffer_write(const glc_buffer *buffer, size_t offset, size_t bytes, const void *data) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, data);
}

glc_status glc_buffer_read(glc_gl *gl, const glc_buffer *buffer, size_t offset, size_t bytes,
                           void *data) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffer->name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes, data);
    return glc_gl_check(gl, "running compute shaders");
}
