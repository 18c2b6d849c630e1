/* How fast a device moves, fills and multiplies. This serves the command, and is no public API. */
#ifndef GLC_LAB_MEASURE_BENCH_RATES_H
#define GLC_LAB_MEASURE_BENCH_RATES_H

#include "lab/measure/bench/stopwatch.h"

typedef enum glc_rate {
    GLC_RATE_UPLOAD = 0, /* bytes into a float texture */
    GLC_RATE_FILL,       /* pixels that write depth and stencil */
    GLC_RATE_READBACK,   /* bytes out of a float texture */
    GLC_RATE_COMPUTE,    /* float32 operations in a compute shader; needs OpenGL 4.3 */
    GLC_RATE_COUNT
} glc_rate;

/* Grows the work from next to nothing until `runs` runs of one `*amount` each take at least
 * `seconds`. Every run is checked: wrong data is GLC_ERR_GL. The context must have OpenGL, and
 * is left with other state than an engine expects, so give it no other work. */
glc_status glc_rate_measure(glc_context *ctx, glc_rate rate, double seconds, size_t runs,
                            glc_lap *laps, double *amount);

#endif
