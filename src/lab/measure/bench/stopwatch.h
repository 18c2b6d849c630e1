/* Times work on two clocks: the host's, and the GPU's where it has one that means something. */
#ifndef GLC_LAB_MEASURE_BENCH_STOPWATCH_H
#define GLC_LAB_MEASURE_BENCH_STOPWATCH_H

#include <glcluster/context.h>

typedef struct glc_lap {
    double wall; /* seconds until the GPU had finished */
    double gpu;  /* seconds between two timestamps in its queue; 0 without a usable timer */
} glc_lap;

typedef glc_status (*glc_timed_work)(void *user);

/* The device whose work is timed, or NULL without OpenGL. */
const glc_device *glc_timed_device(const glc_context *ctx);

/* Why this context gives no GPU times, or NULL if it does. */
const char *glc_timer_fault(glc_context *ctx);

/* Runs `work` once, on an idle GPU. A context without OpenGL gives the wall time alone. */
glc_status glc_time(glc_context *ctx, glc_timed_work work, void *user, glc_lap *lap);

#endif
