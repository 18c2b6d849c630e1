/* Sends rows to buffers, padded with zeros to whole vec4s.
 *
 * Large uploads go through a ring of persistently mapped slots: threads fill one while the GPU
 * copies from the others. That is many times faster than glBufferSubData(), which copies on one
 * thread, and which serves small uploads and drivers without glBufferStorage(). */
#ifndef GLC_GL_UPLOAD_H
#define GLC_GL_UPLOAD_H

#include "gl/buffer.h"

enum { GLC_UPLOAD_SLOTS = 3 };

typedef struct glc_uploader {
    glc_gl *gl;
    size_t d, slot_rows;
    float *memory;
    GLuint ring; /* 0: `memory` is one slot on the heap */
    GLsync copied[GLC_UPLOAD_SLOTS];
    size_t next_slot;
} glc_uploader;

/* For n rows of d values in all. Close it after a failure too. */
glc_status glc_uploader_open(glc_gl *gl, size_t n, size_t d, glc_uploader *uploader);
void glc_uploader_close(glc_uploader *uploader);

/* Fills `to` from its start. `x` is not needed after the call. */
glc_status glc_uploader_send(glc_uploader *uploader, const float *x, size_t n, size_t stride,
                             const glc_buffer *to);

#endif
