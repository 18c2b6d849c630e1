#include "install/hosts.h"

#include "check.h"

#define GLFW_INCLUDE_NONE
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <GLFW/glfw3.h>

#include <stdbool.h>

static bool uses_glfw;

/* On the display that the library will choose too, with separate surfaces to draw and to read. */
static void open_egl(EGLenum api, EGLint renderable) {
    const PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device = NULL;
    EGLint count = 0;
    CHECK(query && query(1, &device, &count) && count == 1);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(api));

    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, renderable,
                             EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE};
    EGLConfig config = NULL;
    CHECK(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    CHECK(context && eglMakeCurrent(display, eglCreatePbufferSurface(display, config, size),
                                    eglCreatePbufferSurface(display, config, size), context));
}

static void open_glx(void) {
    Display *display = XOpenDisplay(NULL);
    CHECK(display);
    const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None};
    const int size[] = {GLX_PBUFFER_WIDTH, 8, GLX_PBUFFER_HEIGHT, 8, None};
    int count = 0;
    GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
    CHECK(count > 0);
    GLXContext context = glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True);
    CHECK(context && glXMakeContextCurrent(display, glXCreatePbuffer(display, configs[0], size),
                                           glXCreatePbuffer(display, configs[0], size), context));
    XFree(configs);
}

/* As in many programs, any GLFW error is fatal. */
static void on_glfw_error(int code, const char *description) {
    check_at(code == GLFW_NO_ERROR, __FILE__, __LINE__, "no GLFW error reaches us", description);
}

static void open_glfw(int creation_api) {
    uses_glfw = true;
    glfwSetErrorCallback(on_glfw_error);
    CHECK(glfwInit());
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, creation_api);
    glfwMakeContextCurrent(glfwCreateWindow(8, 8, "host", NULL, NULL));
}

void host_open(const char *kind) {
    if (strcmp(kind, "egl") == 0) open_egl(EGL_OPENGL_API, EGL_OPENGL_BIT);
    if (strcmp(kind, "gles") == 0) open_egl(EGL_OPENGL_ES_API, EGL_OPENGL_ES3_BIT);
    if (strcmp(kind, "glx") == 0) open_glx();
    if (strcmp(kind, "glfw") == 0) open_glfw(GLFW_NATIVE_CONTEXT_API);
    if (strcmp(kind, "glfw-egl") == 0) open_glfw(GLFW_EGL_CONTEXT_API);
    CHECK(eglGetCurrentContext() || glXGetCurrentContext());
}

currency host_currency(void) {
    if (uses_glfw) CHECK(glfwSetErrorCallback(on_glfw_error) == on_glfw_error);
    return (currency){.egl_api = eglQueryAPI(),
                      .egl_display = (uintptr_t)eglGetCurrentDisplay(),
                      .egl_context = (uintptr_t)eglGetCurrentContext(),
                      .egl_draw = (uintptr_t)eglGetCurrentSurface(EGL_DRAW),
                      .egl_read = (uintptr_t)eglGetCurrentSurface(EGL_READ),
                      .glx_display = (uintptr_t)glXGetCurrentDisplay(),
                      .glx_context = (uintptr_t)glXGetCurrentContext(),
                      .glx_draw = glXGetCurrentDrawable(),
                      .glx_read = glXGetCurrentReadDrawable(),
                      .glfw_window = uses_glfw ? (uintptr_t)glfwGetCurrentContext() : 0,
                      .glfw_error = uses_glfw ? (uintptr_t)glfwGetError(NULL) : 0};
}
