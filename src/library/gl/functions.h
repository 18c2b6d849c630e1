/* OpenGL's types, constants and functions, with no OpenGL library linked.
 *
 * GLEW's header declares them, but each call goes through a table of the current context's own. So
 * contexts of different drivers or APIs can share a process, and a tracer sees every call. */
#ifndef GLC_GL_FUNCTIONS_H
#define GLC_GL_FUNCTIONS_H

#include "library/gl/platform.h"
#include "library/os/compiler.h"

#define GLEW_NO_GLU
#define GLEW_GET_FUN(pointer) glc_gl_current->pointer
#include <GL/glew.h>

/* A pointer need not be NULL where the context lacks the function: go by versions and extensions.
 */
typedef struct glc_gl_functions {
#define GL_1_1(name) GLC_TYPEOF(&gl##name) __glew##name;
#define GL_LATER(name) GLC_TYPEOF(__glew##name) __glew##name;
#include "library/gl/functions.inc"
#undef GL_1_1
#undef GL_LATER
} glc_gl_functions;

/* Set between glc_gl_enter() and glc_gl_leave(). */
extern _Thread_local glc_gl_functions *glc_gl_current;

/* Fills the current table through the platform's own lookup. */
void glc_gl_load_functions(const glc_platform_ops *platform);

/* Has GLEW load the current context's functions, and takes those that it finds. This is for GLFW's
 * desktop contexts: Debian's GLEW needs GLX and X11, and apitrace misses what it loads for EGL. */
void glc_gl_load_from_glew(void);

/* GLEW's flags, such as GLEW_VERSION_4_6, are global, and the calling program may rely on them.
 * This makes them describe the current context again. */
void glc_gl_restore_glew(void);

#endif
