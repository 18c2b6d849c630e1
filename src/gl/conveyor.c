#include "gl/conveyor.h"

#include <stdlib.h>
#include <string.h>

glc_status glc_conveyor_create(glc_gl *gl, size_t slot_bytes, glc_conveyor *conveyor) {
    *conveyor = (glc_conveyor){.gl = gl, .slot_bytes = 64 * glc_div_up(slot_bytes, 64)};
    const size_t bytes = GLC_CONVEYOR_SLOTS * conveyor->slot_bytes;
    if (gl->device.view.software) { /* whose budget is the host's memory */
        GLC_TRY(glc_gl_reserve(gl, bytes));
        conveyor->reserved_bytes = bytes;
    }
    if (!gl->limits.buffer_storage) {
        conveyor->memory = glc_alloc(gl->ctx, 1, bytes);
        return conveyor->memory ? GLC_OK : GLC_ERR_MEMORY;
    }
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenBuffers(1, &conveyor->name);
    glBindBuffer(GL_COPY_READ_BUFFER, conveyor->name);
    glBufferStorage(GL_COPY_READ_BUFFER, (GLsizeiptr)bytes, NULL, access | GL_CLIENT_STORAGE_BIT);
    conveyor->memory = glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)bytes, access);
    GLC_TRY(glc_gl_check(gl, "mapping memory for streamed blocks"));
    memset(conveyor->memory, 0, bytes);
    return GLC_OK;
}

void glc_conveyor_destroy(glc_conveyor *conveyor) {
    if (!conveyor->gl) return;
    for (size_t slot = 0; slot < GLC_CONVEYOR_SLOTS; slot++) glDeleteSync(conveyor->done[slot]);
    if (conveyor->name)
        glDeleteBuffers(1, &conveyor->name);
    else
        free(conveyor->memory);
    glc_gl_unreserve(conveyor->gl, conveyor->reserved_bytes);
}

static size_t offset_of(const glc_conveyor *conveyor, const void *place) {
    return (size_t)((const char *)place - conveyor->memory);
}

void glc_conveyor_send(const glc_conveyor *conveyor, const void *from, size_t bytes,
                       const glc_buffer *to) {
    if (conveyor->name)
        glc_buffer_copy(conveyor->name, offset_of(conveyor, from), to->name, 0, bytes);
    else
        glc_buffer_write(to, 0, bytes, from);
}

void glc_conveyor_fetch(const glc_conveyor *conveyor, const glc_buffer *from, size_t bytes,
                        void *to) {
    if (conveyor->name) {
        glc_buffer_copy(from->name, 0, conveyor->name, offset_of(conveyor, to), bytes);
        return;
    }
    glBindBuffer(GL_COPY_READ_BUFFER, from->name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)bytes, to);
}

void glc_conveyor_seal(glc_conveyor *conveyor, size_t slot) {
    conveyor->done[slot] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

static void wait_for_slot(glc_conveyor *conveyor, size_t slot) {
    GLsync done = conveyor->done[slot];
    while (done &&
           glClientWaitSync(done, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(done);
    conveyor->done[slot] = NULL;
}

glc_status glc_conveyor_wait(glc_conveyor *conveyor, size_t slot) {
    wait_for_slot(conveyor, slot);
    return glc_gl_check(conveyor->gl, "streaming blocks");
}

void glc_conveyor_drain(glc_conveyor *conveyor) {
    for (size_t slot = 0; slot < GLC_CONVEYOR_SLOTS; slot++) wait_for_slot(conveyor, slot);
}
