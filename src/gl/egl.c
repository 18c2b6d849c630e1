/* Headless contexts: EGL on a device, with no surface.
 *
 * Displays are never terminated, because the calling program may be using the same ones. */
#include "gl/platform.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 64 };

struct glc_native {
    EGLDisplay display;
    EGLContext context;
};

/* Hardware first, in the drivers' order, then software. */
static int list_devices(EGLDeviceEXT *devices) {
    const PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT found[MAX_DEVICES];
    EGLint found_count = 0;
    if (!query || !describe || !query(MAX_DEVICES, found, &found_count)) return 0;
    int count = 0;
    for (int software = 0; software <= 1; software++)
        for (int i = 0; i < found_count; i++) {
            const char *extensions = describe(found[i], EGL_EXTENSIONS);
            if ((extensions && strstr(extensions, "EGL_MESA_device_software")) == software)
                devices[count++] = found[i];
        }
    return count;
}

static int count_devices(void) {
    EGLDeviceEXT devices[MAX_DEVICES];
    return list_devices(devices);
}

static EGLDisplay open_display(int device) {
    EGLDeviceEXT devices[MAX_DEVICES];
    const PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    if (device >= list_devices(devices) || !get_display) return EGL_NO_DISPLAY;
    EGLDisplay display = get_display(EGL_PLATFORM_DEVICE_EXT, devices[device], NULL);
    return display && eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static glc_native *open_context(int device, int major, int minor) {
    EGLDisplay display = open_display(device);
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_NONE};
    EGLConfig config = NULL;
    EGLint configs = 0;
    if (!display || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &configs) || configs == 0)
        return NULL;
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 major,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 minor,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_NONE};
    glc_native *native = malloc(sizeof *native);
    if (!native) return NULL;
    *native = (glc_native){display, eglCreateContext(display, config, EGL_NO_CONTEXT, attributes)};
    if (native->context) return native;
    free(native);
    return NULL;
}

static bool make_current(glc_native *native) {
    return eglBindAPI(EGL_OPENGL_API) &&
           eglMakeCurrent(native->display, EGL_NO_SURFACE, EGL_NO_SURFACE, native->context);
}

static void release(glc_native *native) {
    eglMakeCurrent(native->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

static void close_context(glc_native *native) {
    eglDestroyContext(native->display, native->context);
    free(native);
}

const glc_platform_ops glc_egl_platform = {GLC_PLATFORM_EGL, count_devices, open_context,
                                           make_current,     release,       close_context};
