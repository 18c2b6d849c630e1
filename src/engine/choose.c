/* Which engine suits a job. The rates are rough on purpose: they only have to rank the engines. */
#include "engine/cpu/kernels.h"
#include "engine/engine.h"
#include "gl/context.h"

enum { TYPICAL_ITERATIONS = 25 };

/* The rule's operations in one assignment step. */
static double step_operations(const glc_rows *rows, size_t k) {
    return (double)rows->n * (double)k * (3.0 * (double)rows->d + 3);
}

static bool gpu_would_win(const glc_context *ctx, const glc_rows *rows, size_t k) {
    const double operations = TYPICAL_ITERATIONS * step_operations(rows, k);
    const double cpu_seconds = operations / (8e9 * ctx->kernels->lanes * ctx->threads);
    const double start_seconds = ctx->gl ? 0.1 : 0.4; /* the context and the shaders */
    const double upload_seconds = 4.0 * (double)rows->n * (double)rows->d / 5e9;
    return start_seconds + upload_seconds + operations / 2e12 < cpu_seconds;
}

const glc_engine_ops *glc_engine_choose(glc_context *ctx, const glc_rows *rows, size_t k) {
    switch (ctx->options.engine) {
    case GLC_ENGINE_RASTER: return &glc_raster_engine;
    case GLC_ENGINE_COMPUTE: return &glc_compute_engine;
    case GLC_ENGINE_CPU: return &glc_cpu_engine;
    case GLC_ENGINE_FASTEST: break;
    }
    const double bytes = (double)rows->n * (16.0 * (double)glc_groups(rows) + 16);
    const bool fits = ctx->options.memory == 0 || 1.25 * bytes < (double)ctx->options.memory;
    if (!fits || !gpu_would_win(ctx, rows, k)) return &glc_cpu_engine;
    if (!ctx->gl && glc_gl_open(ctx, GLC_GL_COMPUTE) != GLC_OK) return &glc_cpu_engine;
    return glc_gl_device(ctx->gl)->software ? &glc_cpu_engine : &glc_compute_engine;
}

void glc_engine_advise(const glc_points *points, size_t k) {
    if (points->engine != &glc_raster_engine || points->ctx->options.profile == GLC_PROFILE_2007)
        return;
    const glc_device *device = glc_gl_device(points->ctx->gl);
    /* Below these sizes a whole raster fit takes about a second, and nobody is waiting. */
    if (step_operations(points->rows, k) < (device->software ? 1e8 : 4e9)) return;
    glc_log(points->ctx, GLC_LOG_NOTE,
            "the raster engine is the 2007 method; --engine %s gives the same result much sooner",
            device->compute && !device->software ? "compute" : "cpu");
}
