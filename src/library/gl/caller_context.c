/* A library that the process has not opened can have no current context, so none is opened here. */
#include "library/gl/caller_context.h"

#include "library/gl/symbols.h"

/* What is needed of each window system, whose headers the others lack. Nothing links to these. */
enum { EGL_NONE = 0x3038, EGL_DRAW = 0x3059, EGL_READ = 0x305A };
unsigned eglQueryAPI(void);
unsigned eglBindAPI(unsigned api);
void *eglGetCurrentContext(void);
void *eglGetCurrentDisplay(void);
void *eglGetCurrentSurface(int which);
unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context);
void *glXGetCurrentContext(void);
void *glXGetCurrentDisplay(void);
unsigned long glXGetCurrentDrawable(void);
unsigned long glXGetCurrentReadDrawable(void);
int glXMakeContextCurrent(void *display, unsigned long draw, unsigned long read, void *context);
void *wglGetCurrentContext(void);
void *wglGetCurrentDC(void);
int wglMakeCurrent(void *device, void *context);
void *CGLGetCurrentContext(void);
int CGLSetCurrentContext(void *context);

#define WGL(name) GLC_SYMBOL(caller->wgl.library, wgl##name)
#define CGL(name) GLC_SYMBOL(caller->cgl.library, CGL##name)
#define EGL(name) GLC_SYMBOL(caller->egl.library, egl##name)
#define GLX(name) GLC_SYMBOL(caller->glx.library, glX##name)

static void suspend_egl(glc_caller_context *caller) {
    caller->egl.library = glc_library_if_open(GLC_LIBRARY_EGL);
    caller->egl.api = EGL_NONE;
    if (!EGL(QueryAPI)) return;
    caller->egl.api = EGL(QueryAPI)();
    caller->egl.context = EGL(GetCurrentContext)();
    if (!caller->egl.context) return;
    caller->egl.display = EGL(GetCurrentDisplay)();
    caller->egl.draw = EGL(GetCurrentSurface)(EGL_DRAW);
    caller->egl.read = EGL(GetCurrentSurface)(EGL_READ);
    EGL(MakeCurrent)(caller->egl.display, NULL, NULL, NULL);
}

static void suspend_glx(glc_caller_context *caller) {
    caller->glx.library = glc_library_if_open(GLC_LIBRARY_GLX);
    if (!GLX(GetCurrentContext)) return;
    caller->glx.context = GLX(GetCurrentContext)();
    if (!caller->glx.context) return;
    caller->glx.display = GLX(GetCurrentDisplay)();
    caller->glx.draw = GLX(GetCurrentDrawable)();
    caller->glx.read = GLX(GetCurrentReadDrawable)();
    GLX(MakeContextCurrent)(caller->glx.display, 0, 0, NULL);
}

/* On Windows and macOS ours simply takes its place. */
static void note_wgl_and_cgl(glc_caller_context *caller) {
    caller->wgl.library = glc_library_if_open(GLC_LIBRARY_WGL);
    if (caller->wgl.library) {
        caller->wgl.context = WGL(GetCurrentContext)();
        caller->wgl.device = WGL(GetCurrentDC)();
    }
    caller->cgl.library = glc_library_if_open(GLC_LIBRARY_CGL);
    if (caller->cgl.library) caller->cgl.context = CGL(GetCurrentContext)();
}

bool glc_caller_has_context(const glc_caller_context *caller) {
    return caller->egl.context || caller->glx.context || caller->wgl.context || caller->cgl.context;
}

glc_caller_context glc_caller_context_suspend(void) {
    glc_caller_context caller = {0};
    suspend_egl(&caller);
    suspend_glx(&caller);
    note_wgl_and_cgl(&caller);
    return caller;
}

void glc_caller_context_resume(const glc_caller_context *caller) {
    if (caller->wgl.context) WGL(MakeCurrent)(caller->wgl.device, caller->wgl.context);
    if (caller->cgl.context) CGL(SetCurrentContext)(caller->cgl.context);
    if (caller->egl.api != EGL_NONE) EGL(BindAPI)(caller->egl.api);
    if (caller->egl.context)
        (void)EGL(MakeCurrent)(caller->egl.display, caller->egl.draw, caller->egl.read,
                               caller->egl.context);
    if (caller->glx.context)
        (void)GLX(MakeContextCurrent)(caller->glx.display, caller->glx.draw, caller->glx.read,
                                      caller->glx.context);
}
