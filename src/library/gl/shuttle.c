#include "library/gl/shuttle.h"

#include "library/gl/fence.h"

#include <stdlib.h>
#include <string.h>

glc_status glc_shuttle_create(glc_gl *gl, size_t slot_bytes, glc_shuttle *shuttle) {
    *shuttle = (glc_shuttle){.gl = gl, .slot_bytes = 64 * glc_div_up(slot_bytes, 64)};
    const size_t bytes = GLC_SHUTTLE_SLOTS * shuttle->slot_bytes;
    if (gl->device.view.software) { /* whose budget is the host's memory */
        GLC_TRY(glc_gl_reserve(gl, bytes));
        shuttle->reserved_bytes = bytes;
    }
    if (!gl->limits.buffer_storage) {
        shuttle->memory = glc_alloc(gl->ctx, 1, bytes);
        return shuttle->memory ? GLC_OK : GLC_ERR_MEMORY;
    }
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenBuffers(1, &shuttle->name);
    glBindBuffer(GL_COPY_READ_BUFFER, shuttle->name);
    glBufferStorage(GL_COPY_READ_BUFFER, (GLsizeiptr)bytes, NULL, access | GL_CLIENT_STORAGE_BIT);
    shuttle->memory = glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)bytes, access);
    GLC_TRY(glc_gl_check(gl, "mapping memory for streamed blocks"));
    memset(shuttle->memory, 0, bytes);
    return GLC_OK;
}

void glc_shuttle_destroy(glc_shuttle *shuttle) {
    if (!shuttle->gl) return;
    for (size_t slot = 0; slot < GLC_SHUTTLE_SLOTS; slot++) glDeleteSync(shuttle->done[slot]);
    if (shuttle->name)
        glDeleteBuffers(1, &shuttle->name);
    else
        free(shuttle->memory);
    glc_gl_unreserve(shuttle->gl, shuttle->reserved_bytes);
}

static size_t offset_of(const glc_shuttle *shuttle, const void *place) {
    return (size_t)((const char *)place - shuttle->memory);
}

void glc_shuttle_send(const glc_shuttle *shuttle, const void *from, size_t bytes,
                      const glc_buffer *to) {
    if (shuttle->name)
        glc_buffer_copy(shuttle->name, offset_of(shuttle, from), to->name, 0, bytes);
    else
        glc_buffer_write(to, 0, bytes, from);
}

void glc_shuttle_fetch(const glc_shuttle *shuttle, const glc_buffer *from, size_t bytes, void *to) {
    if (shuttle->name) {
        glc_buffer_copy(from->name, 0, shuttle->name, offset_of(shuttle, to), bytes);
        return;
    }
    glBindBuffer(GL_COPY_READ_BUFFER, from->name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)bytes, to);
}

void glc_shuttle_seal(glc_shuttle *shuttle, size_t slot) {
    glc_fence_set(&shuttle->done[slot]);
}

glc_status glc_shuttle_wait(glc_shuttle *shuttle, size_t slot) {
    glc_fence_wait(&shuttle->done[slot]);
    return glc_gl_check(shuttle->gl, "streaming blocks");
}

void glc_shuttle_drain(glc_shuttle *shuttle) {
    for (size_t slot = 0; slot < GLC_SHUTTLE_SLOTS; slot++) glc_fence_wait(&shuttle->done[slot]);
}
