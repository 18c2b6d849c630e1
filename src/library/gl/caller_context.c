#include "library/gl/caller_context.h"

#ifdef GLC_HAVE_EGL
#define EGL_NO_X11
#include <EGL/egl.h>
#endif
#ifdef GLC_HAVE_GLX
#include <GL/glx.h>
#endif

glc_caller_context glc_caller_context_suspend(void) {
    glc_caller_context caller = {0};
#ifdef GLC_HAVE_EGL
    caller.egl.api = eglQueryAPI();
    caller.egl.context = eglGetCurrentContext();
    if (caller.egl.context) {
        caller.egl.display = eglGetCurrentDisplay();
        caller.egl.draw = eglGetCurrentSurface(EGL_DRAW);
        caller.egl.read = eglGetCurrentSurface(EGL_READ);
        eglMakeCurrent(caller.egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
#endif
#ifdef GLC_HAVE_GLX
    caller.glx.context = glXGetCurrentContext();
    if (caller.glx.context) {
        caller.glx.display = glXGetCurrentDisplay();
        caller.glx.draw = glXGetCurrentDrawable();
        caller.glx.read = glXGetCurrentReadDrawable();
        glXMakeContextCurrent(caller.glx.display, None, None, NULL);
    }
#endif
    return caller;
}

void glc_caller_context_resume(const glc_caller_context *caller) {
    (void)caller;
#ifdef GLC_HAVE_EGL
    if (caller->egl.api != EGL_NONE) eglBindAPI(caller->egl.api);
    if (caller->egl.context)
        eglMakeCurrent(caller->egl.display, caller->egl.draw, caller->egl.read,
                       caller->egl.context);
#endif
#ifdef GLC_HAVE_GLX
    if (caller->glx.context)
        glXMakeContextCurrent(caller->glx.display, caller->glx.draw, caller->glx.read,
                              caller->glx.context);
#endif
}
