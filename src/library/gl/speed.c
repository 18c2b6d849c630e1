/* How fast the device multiplies, and from that how much work one submission may hold. Desktop
 * drivers reset a GPU that stays busy for about two seconds. */
#include "library/gl/program.h"
#include "library/os/os.h"

#include <math.h>

enum {
    STEPS = 256,
    WORKGROUP = 256, /* as in multiply_add.comp, with the next */
    CHAINS = 16,
    LINE = 16, /* workgroups; further lines write over the same totals */
    MOST_LINES = 4096,
    OPERATIONS_IN_STEP = 3 /* the rule subtracts, multiplies and adds */
};

/* Real passes take a few times as long as their arithmetic. */
static const double submission_seconds = 0.1;

static double time_lines(size_t lines) {
    const double begun = glc_now();
    glDispatchCompute(LINE, (GLuint)lines, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    glFinish();
    return glc_now() - begun;
}

/* Runs grow until one outweighs the cost of any dispatch, which on a fast GPU takes a fraction of a
 * millisecond. That cost is counted as work, so the speed errs low, which is the safe side. A stall
 * only ever lengthens a run, so a long one is tried again, and the better counts. */
static double time_growing_runs(void) {
    (void)time_lines(1); /* waits for earlier work, and for the compiler */
    const double enough = fmin(fmax(4 * time_lines(1), 0.1e-3), 1e-3);
    for (size_t lines = 1;; lines *= 4) {
        double seconds = time_lines(lines);
        if (seconds >= enough) seconds = fmin(seconds, time_lines(lines));
        if (seconds >= enough || lines == MOST_LINES)
            return (double)lines * LINE * WORKGROUP * CHAINS * STEPS / fmax(seconds, 1e-6);
    }
}

/* It may come in the middle of a pass, whose program and binding it puts back. */
static double measure(glc_gl *gl) {
    glc_defines defines = {.length = 0};
    glc_define(&defines, "STEPS", STEPS);
    GLuint program = 0;
    if (glc_program_get(gl, "probe/multiply_add.comp", &defines, &program) != GLC_OK) return 0;
    GLint last_program = 0;
    GLint last_buffer = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &last_program);
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &last_buffer);
    GLuint totals = 0;
    glGenBuffers(1, &totals);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, totals);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(uint32_t) * LINE * WORKGROUP, NULL,
                 GL_DYNAMIC_COPY);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glUseProgram(program);
    glUniform1f(0, 1);
    glUniform1f(1, 1);
    const double speed = time_growing_runs();
    glDeleteBuffers(1, &totals);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, (GLuint)last_buffer);
    glUseProgram((GLuint)last_program);
    return speed;
}

double glc_gl_speed(glc_gl *gl) {
    if (gl->speed > 0 || !gl->device.view.compute || glc_gl_enter(gl) != GLC_OK) return gl->speed;
    gl->speed = measure(gl);
    glc_gl_leave(gl);
    return gl->speed;
}

static size_t fit_submission(glc_gl *gl, double steps, double slowness, size_t most) {
    const size_t safe = gl->limits.work;
    if (steps <= (double)safe || most <= safe) return safe;
    const double fitting = glc_gl_speed(gl) * submission_seconds / OPERATIONS_IN_STEP / slowness;
    return fitting > 0 ? (size_t)fmin(fmax(fitting, (double)safe / 32), (double)most) : safe;
}

size_t glc_gl_work(glc_gl *gl, double steps) {
    return fit_submission(gl, steps, 1, gl->limits.most_work);
}

/* Its limit is higher, so that a fast GPU settles in one dispatch what it filtered in one. */
size_t glc_gl_memory_bound_work(glc_gl *gl, double steps) {
    return fit_submission(gl, steps, 8, 4 * gl->limits.most_work);
}
