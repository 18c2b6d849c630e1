/* The ways in which a program may have come by an OpenGL context of its own. */
#ifndef GLC_TESTS_INSTALL_HOSTS_H
#define GLC_TESTS_INSTALL_HOSTS_H

#include <stdint.h>

/* All that EGL, GLX and GLFW say is current on this thread. */
typedef struct currency {
    uintptr_t egl_api, egl_display, egl_context, egl_draw, egl_read;
    uintptr_t glx_display, glx_context, glx_draw, glx_read;
    uintptr_t glfw_window, glfw_error;
} currency;

/* Makes a context current: "egl", "gles", "glx", "glfw" or "glfw-egl". */
void host_open(const char *kind);
currency host_currency(void);

#endif
