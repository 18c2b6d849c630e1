/* Stands between the library and malloc(), mmap(), OpenGL and EGL, to count what is held and to
 * refuse one request in each run.
 *
 * A request is known by its call stack. Each run refuses the first that has not been refused yet,
 * so a loop of a thousand allocations takes few turns, and a cache cannot hide what fills it. */
#ifndef GLC_TESTS_FAULTS_INJECT_H
#define GLC_TESTS_FAULTS_INJECT_H

#include <stdbool.h>

enum { MAX_FRAMES = 32 };

typedef enum resource {
    BLOCK,
    MAPPING,
    BUFFER,
    TEXTURE,
    FRAMEBUFFER,
    RENDERBUFFER,
    VERTEX_ARRAY,
    QUERY,
    SHADER,
    PROGRAM,
    SYNC,
    PBUFFER,
    CONTEXT,
    RESOURCES
} resource;

/* Made and not yet deleted, on all threads. */
extern _Atomic long held[RESOURCES];

/* Forgets what was refused. From now on a stack is its innermost `frames` calls, and its first
 * `repeats` requests in a run each take a turn. */
void begin_sweep(int frames, unsigned repeats);

/* Between these, one request of the calling thread is refused. The second returns its function's
 * name, or NULL when all have had their turn. */
void begin_run(void);
const char *end_run(void);

/* For the test's own requests within a run: returns whether one could be refused until now. */
bool set_armed(bool is_armed);

/* Prints the stack of the last refusal, for addr2line. */
void print_refusal(void);

#endif
