/* The calling program's own current context, set aside while ours works. A thread cannot have an
 * EGL and a GLX context current at once, so it has to be released, not merely replaced. */
#ifndef GLC_GL_FOREIGN_H
#define GLC_GL_FOREIGN_H

typedef struct glc_foreign {
    struct {
        unsigned api;
        void *display, *draw, *read, *context;
    } egl;
    struct {
        void *display, *context;
        unsigned long draw, read;
    } glx;
} glc_foreign;

glc_foreign glc_foreign_suspend(void);
void glc_foreign_resume(const glc_foreign *foreign);

#endif
