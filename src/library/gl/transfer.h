/* Bulk copies between host memory and buffers.
 *
 * Large ones go through a ring of persistently mapped slots: threads fill or drain one while the
 * GPU copies the others. That is many times faster than glBufferSubData(), which copies on one
 * thread, and which serves small copies and drivers without glBufferStorage(). Mapping is slow, so
 * the ring stays with the context. */
#ifndef GLC_GL_TRANSFER_H
#define GLC_GL_TRANSFER_H

#include "library/gl/buffer.h"

/* Fills `to` from its start with n rows, padded with zeros to whole vec4s. `x` is not needed after
 * the call. */
glc_status glc_upload_rows(glc_gl *gl, const float *x, size_t n, size_t d, size_t stride,
                           const glc_buffer *to);

/* Bytes in host memory, and their place in a buffer. */
typedef struct glc_piece {
    const void *data;
    size_t bytes, offset;
} glc_piece;

/* Writes them all. They share the ring's slots, so many small ones cost no more waits than one. */
glc_status glc_upload_pieces(glc_gl *gl, const glc_piece *pieces, size_t count,
                             const glc_buffer *to);

/* Wait for the GPU, and read a part of a buffer or all of it. Errors of earlier passes show here.
 */
glc_status glc_download_part(glc_gl *gl, const glc_buffer *from, size_t offset, size_t bytes,
                             void *data);
glc_status glc_download(glc_gl *gl, const glc_buffer *from, void *data);

#endif
