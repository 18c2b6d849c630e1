/* A pipeline of transfers both ways. The host fills a slot, queues its copies and passes, and goes
 * on to the next; it reads what came back only when that slot's turn comes again.
 *
 * Slots are persistently mapped. Without glBufferStorage() they are plain memory, and every
 * transfer waits. */
#ifndef GLC_GL_SHUTTLE_H
#define GLC_GL_SHUTTLE_H

#include "library/gl/buffer.h"

enum { GLC_SHUTTLE_SLOTS = 3 };

typedef struct glc_shuttle {
    glc_gl *gl;
    GLuint name;
    char *memory; /* starts as zeros */
    size_t slot_bytes, reserved_bytes;
    GLsync done[GLC_SHUTTLE_SLOTS];
} glc_shuttle;

/* Destroy it after a failure too. */
glc_status glc_shuttle_create(glc_gl *gl, size_t slot_bytes, glc_shuttle *shuttle);
void glc_shuttle_destroy(glc_shuttle *shuttle);

static inline char *glc_shuttle_slot(const glc_shuttle *shuttle, size_t slot) {
    return shuttle->memory + slot * shuttle->slot_bytes;
}

/* Queue a copy between a place in a slot and the start of a buffer. */
void glc_shuttle_send(const glc_shuttle *shuttle, const void *from, size_t bytes,
                      const glc_buffer *to);
void glc_shuttle_fetch(const glc_shuttle *shuttle, const glc_buffer *from, size_t bytes, void *to);

/* Sealing starts all that was queued, and waiting ends when it is done. */
void glc_shuttle_seal(glc_shuttle *shuttle, size_t slot);
glc_status glc_shuttle_wait(glc_shuttle *shuttle, size_t slot);

/* Waits for all slots, and leaves errors to the caller. */
void glc_shuttle_drain(glc_shuttle *shuttle);

#endif
