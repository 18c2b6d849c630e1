/* Contexts in a hidden GLFW window.
 *
 * GLFW is never terminated, because the calling program may have windows of its own. */
#include "library/gl/platform.h"

#include "library/core/sizes.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <stdlib.h>

struct glc_native {
    GLFWwindow *window;
    GLFWwindow *previous; /* the caller's, while ours is current */
};

static int count_devices(void) {
    return 1; /* whichever serves the display */
}

static GLFWwindow *create_window(int major, int minor, int robustness) {
    if (!glfwInit()) return NULL;
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); /* macOS offers nothing else */
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, robustness);
    GLFWwindow *window = glfwCreateWindow(1, 1, "glcluster", NULL, NULL);
    glfwDefaultWindowHints();
    return window;
}

static glc_native *open_context(int device, int major, int minor, glc_profile profile) {
    (void)device;
    if (profile == GLC_PROFILE_2007) return NULL; /* GLFW has no PBuffers */
    glc_native *native = calloc(1, sizeof *native);
    if (!native) return NULL;
    /* A refused version is routine for us, but many programs end at any error they hear of. */
    const GLFWerrorfun callers_callback = glfwSetErrorCallback(NULL);
    /* Only a robust context is told of a reset, but not every driver has one. */
    static const int strategies[] = {GLFW_LOSE_CONTEXT_ON_RESET, GLFW_NO_ROBUSTNESS};
    for (size_t i = 0; i < GLC_COUNT(strategies) && !native->window; i++) {
        native->window = create_window(major, minor, strategies[i]);
        if (!native->window) (void)glfwGetError(NULL);
    }
    glfwSetErrorCallback(callers_callback);
    if (native->window) return native;
    free(native);
    return NULL;
}

static bool make_current(glc_native *native) {
    native->previous = glfwGetCurrentContext();
    glfwMakeContextCurrent(native->window);
    return glfwGetCurrentContext() == native->window;
}

static void release(glc_native *native) {
    glfwMakeContextCurrent(native->previous);
}

static void close_context(glc_native *native) {
    glfwDestroyWindow(native->window);
    free(native);
}

const glc_platform_ops glc_glfw_platform = {GLC_PLATFORM_GLFW,  count_devices, open_context,
                                            make_current,       release,       close_context,
                                            glfwGetProcAddress, NULL};
