/* Fences: how the host learns that the GPU is done with a slot of mapped memory. */
#ifndef GLC_GL_FENCE_H
#define GLC_GL_FENCE_H

#include "library/gl/gl.h"

/* Marks the end of all that was queued, and starts it. */
static inline void glc_fence_set(GLsync *fence) {
    *fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

/* Waits for that, if the fence is set, and clears it. */
static inline void glc_fence_wait(GLsync *fence) {
    while (*fence &&
           glClientWaitSync(*fence, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(*fence);
    *fence = NULL;
}

#endif
