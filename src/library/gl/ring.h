/* A ring of staging slots, for transfers both ways. The host fills a slot, queues its copies and
 * passes, and goes on to the next. It waits for a slot only when that slot's turn comes again.
 *
 * Slots are persistently mapped. Without glBufferStorage() they are plain memory, and every
 * transfer waits. */
#ifndef GLC_GL_RING_H
#define GLC_GL_RING_H

#include "library/gl/buffer.h"

/* Destroy it after a failure too. That leaves it zeroed. */
glc_status glc_ring_create(glc_gl *gl, size_t slot_bytes, glc_ring *ring);
void glc_ring_destroy(glc_ring *ring);

static inline char *glc_ring_slot(const glc_ring *ring, size_t slot) {
    return ring->memory + slot * ring->slot_bytes;
}

/* Queue a copy between a place in a slot and an offset in a buffer. */
void glc_ring_send(const glc_ring *ring, const void *from, size_t bytes, const glc_buffer *to,
                   size_t offset);
void glc_ring_fetch(const glc_ring *ring, const glc_buffer *from, size_t offset, size_t bytes,
                    void *to);

/* Submitting starts all that was queued, and waiting for that slot ends when it is done. Errors are
 * left to glc_gl_check(). */
void glc_ring_submit(glc_ring *ring, size_t slot);
void glc_ring_wait(glc_ring *ring, size_t slot);
void glc_ring_wait_all(glc_ring *ring);

#endif
