/* A pipeline of transfers both ways. The host fills a slot, queues its copies and passes, and goes
 * on to the next; it reads what came back only when that slot's turn comes again.
 *
 * Slots are persistently mapped. Without glBufferStorage() they are plain memory, and every
 * transfer waits. */
#ifndef GLC_GL_CONVEYOR_H
#define GLC_GL_CONVEYOR_H

#include "gl/buffer.h"

enum { GLC_CONVEYOR_SLOTS = 3 };

typedef struct glc_conveyor {
    glc_gl *gl;
    GLuint name;
    char *memory; /* starts as zeros */
    size_t slot_bytes, reserved_bytes;
    GLsync done[GLC_CONVEYOR_SLOTS];
} glc_conveyor;

/* Destroy it after a failure too. */
glc_status glc_conveyor_create(glc_gl *gl, size_t slot_bytes, glc_conveyor *conveyor);
void glc_conveyor_destroy(glc_conveyor *conveyor);

static inline char *glc_conveyor_slot(const glc_conveyor *conveyor, size_t slot) {
    return conveyor->memory + slot * conveyor->slot_bytes;
}

/* Queue a copy between a place in a slot and the start of a buffer. */
void glc_conveyor_send(const glc_conveyor *conveyor, const void *from, size_t bytes,
                       const glc_buffer *to);
void glc_conveyor_fetch(const glc_conveyor *conveyor, const glc_buffer *from, size_t bytes,
                        void *to);

/* Sealing starts all that was queued, and waiting ends when it is done. */
void glc_conveyor_seal(glc_conveyor *conveyor, size_t slot);
glc_status glc_conveyor_wait(glc_conveyor *conveyor, size_t slot);

/* Waits for all slots, and leaves errors to the caller. */
void glc_conveyor_drain(glc_conveyor *conveyor);

#endif
