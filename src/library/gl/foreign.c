#include "library/gl/foreign.h"

#ifdef GLC_HAVE_EGL
#define EGL_NO_X11
#include <EGL/egl.h>
#endif
#ifdef GLC_HAVE_GLX
#include <GL/glx.h>
#endif

glc_foreign glc_foreign_suspend(void) {
    glc_foreign foreign = {0};
#ifdef GLC_HAVE_EGL
    foreign.egl.api = eglQueryAPI();
    foreign.egl.context = eglGetCurrentContext();
    if (foreign.egl.context) {
        foreign.egl.display = eglGetCurrentDisplay();
        foreign.egl.draw = eglGetCurrentSurface(EGL_DRAW);
        foreign.egl.read = eglGetCurrentSurface(EGL_READ);
        eglMakeCurrent(foreign.egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
#endif
#ifdef GLC_HAVE_GLX
    foreign.glx.context = glXGetCurrentContext();
    if (foreign.glx.context) {
        foreign.glx.display = glXGetCurrentDisplay();
        foreign.glx.draw = glXGetCurrentDrawable();
        foreign.glx.read = glXGetCurrentReadDrawable();
        glXMakeContextCurrent(foreign.glx.display, None, None, NULL);
    }
#endif
    return foreign;
}

void glc_foreign_resume(const glc_foreign *foreign) {
    (void)foreign;
#ifdef GLC_HAVE_EGL
    if (foreign->egl.api != EGL_NONE) eglBindAPI(foreign->egl.api);
    if (foreign->egl.context)
        eglMakeCurrent(foreign->egl.display, foreign->egl.draw, foreign->egl.read,
                       foreign->egl.context);
#endif
#ifdef GLC_HAVE_GLX
    if (foreign->glx.context)
        glXMakeContextCurrent(foreign->glx.display, foreign->glx.draw, foreign->glx.read,
                              foreign->glx.context);
#endif
}
