#include "gl/upload.h"

#include <stdlib.h>
#include <string.h>

enum { SLOT_BYTES = 8 << 20, LEAST_RING_BYTES = 2 << 20 };

static size_t padded_width(const glc_uploader *uploader) {
    return 4 * glc_div_up(uploader->d, 4);
}

glc_status glc_uploader_open(glc_gl *gl, size_t n, size_t d, glc_uploader *uploader) {
    *uploader = (glc_uploader){.gl = gl, .d = d};
    const size_t row_bytes = padded_width(uploader) * sizeof(float);
    if (!gl->limits.buffer_storage || n * row_bytes < LEAST_RING_BYTES) {
        uploader->slot_rows = glc_min(n, LEAST_RING_BYTES / row_bytes);
        uploader->memory = glc_alloc(gl->ctx, uploader->slot_rows, row_bytes);
        return uploader->memory ? GLC_OK : GLC_ERR_MEMORY;
    }
    uploader->slot_rows = glc_min(glc_div_up(n, 16), SLOT_BYTES / row_bytes);
    const GLsizeiptr bytes = (GLsizeiptr)(GLC_UPLOAD_SLOTS * uploader->slot_rows * row_bytes);
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenBuffers(1, &uploader->ring);
    glBindBuffer(GL_COPY_READ_BUFFER, uploader->ring);
    glBufferStorage(GL_COPY_READ_BUFFER, bytes, NULL, access | GL_CLIENT_STORAGE_BIT);
    uploader->memory = glMapBufferRange(GL_COPY_READ_BUFFER, 0, bytes, access);
    return glc_gl_check(gl, "mapping the upload ring");
}

void glc_uploader_close(glc_uploader *uploader) {
    for (size_t i = 0; i < GLC_UPLOAD_SLOTS; i++) glDeleteSync(uploader->copied[i]);
    if (uploader->ring)
        glDeleteBuffers(1, &uploader->ring);
    else
        free(uploader->memory);
}

static void fill_slot(const glc_uploader *uploader, const float *x, size_t n, size_t stride,
                      float *slot) {
    const size_t d = uploader->d;
    const size_t width = padded_width(uploader);
    const size_t run = width == d && stride == d ? glc_div_up(16384, d) : 1; /* rows in one copy */
#pragma omp parallel for num_threads(glc_threads_for(uploader->gl->ctx, n *d))
    for (size_t i = 0; i < n; i += run) {
        memcpy(slot + i * width, x + i * stride, glc_min(run, n - i) * d * sizeof *x);
        for (size_t j = d; j < width; j++) slot[i * width + j] = 0;
    }
}

static glc_status send_through_ring(glc_uploader *uploader, const float *x, size_t n, size_t stride,
                                    const glc_buffer *to, size_t offset) {
    const size_t width = padded_width(uploader);
    const size_t slot = uploader->next_slot++ % GLC_UPLOAD_SLOTS;
    GLsync *copied = &uploader->copied[slot];
    while (*copied && glClientWaitSync(*copied, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000) ==
                          GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(*copied);
    const size_t start = slot * uploader->slot_rows * width;
    fill_slot(uploader, x, n, stride, uploader->memory + start);
    glBindBuffer(GL_COPY_READ_BUFFER, uploader->ring);
    glBindBuffer(GL_COPY_WRITE_BUFFER, to->name);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)(start * sizeof *x),
                        (GLintptr)offset, (GLsizeiptr)(n * width * sizeof *x));
    *copied = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    return glc_gl_check(uploader->gl, "uploading rows");
}

glc_status glc_uploader_send(glc_uploader *uploader, const float *x, size_t n, size_t stride,
                             const glc_buffer *to) {
    const size_t row_bytes = padded_width(uploader) * sizeof *x;
    for (size_t first = 0; first < n; first += uploader->slot_rows) {
        const size_t count = glc_min(uploader->slot_rows, n - first);
        const float *rows = x + first * stride;
        if (uploader->ring) {
            GLC_TRY(send_through_ring(uploader, rows, count, stride, to, first * row_bytes));
        } else {
            fill_slot(uploader, rows, count, stride, uploader->memory);
            glc_buffer_write(to, first * row_bytes, count * row_bytes, uploader->memory);
        }
    }
    return glc_gl_check(uploader->gl, "uploading rows");
}
