/* The window systems that can give us an OpenGL context without showing anything. */
#ifndef GLC_GL_PLATFORM_H
#define GLC_GL_PLATFORM_H

#include <glcluster/context.h>

typedef struct glc_native glc_native; /* each platform has its own */

typedef struct glc_platform_ops {
    glc_platform id;
    int (*count_devices)(void);
    /* A core profile context of exactly or at least this version, not yet current; or NULL. */
    glc_native *(*open)(int device, int major, int minor);
    bool (*make_current)(glc_native *native);
    void (*release)(glc_native *native);
    void (*close)(glc_native *native);
} glc_platform_ops;

extern const glc_platform_ops glc_egl_platform;
extern const glc_platform_ops glc_glfw_platform;

#endif
