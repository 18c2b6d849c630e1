/* Which engine suits a job. The rates are fitted to docs/performance.md, and rough on purpose: they
 * only have to rank the engines. */
#include "engine/choose.h"

#include "engine/cpu/kernels.h"
#include "engine/cpu/pruner.h"
#include "gl/context.h"

/* Work is counted in passes of the dot-product filter over all rows. A pruned fit costs about 3 on
 * clear clusters and 50 on noise, and the shape does not tell which it will be; their geometric
 * mean is off by the least factor. */
enum { TYPICAL_ITERATIONS = 25, PRUNED_PASSES = 12 };

/* The rule's operations in one assignment step. */
static double step_operations(const glc_rows *rows, size_t k) {
    return (double)rows->n * (double)k * (3.0 * (double)rows->d + 3);
}

static double pass_products(const glc_rows *rows, size_t k) {
    return (double)rows->n * (double)k * (double)rows->d;
}

static double cpu_seconds(const glc_context *ctx, const glc_rows *rows, size_t k) {
    const double passes = glc_pruner_suits(ctx, rows, k) ? PRUNED_PASSES : 3 * TYPICAL_ITERATIONS;
    const double measuring = passes * pass_products(rows, k) / (3e9 * ctx->kernels->lanes);
    const double bookkeeping = (double)rows->n * (400e-9 + 20e-9 * (double)rows->d);
    return (measuring + bookkeeping) / ctx->threads;
}

/* The device is unknown until it is open, so the rates are about a third of an H100's. */
static double gpu_seconds(const glc_context *ctx, const glc_rows *rows, size_t k) {
    const double passes = glc_may_prune(ctx) ? PRUNED_PASSES : 2 * TYPICAL_ITERATIONS;
    const double measuring = passes * pass_products(rows, k) / 5e12;
    const double bookkeeping = (double)rows->n * 2e-9 + TYPICAL_ITERATIONS * 0.2e-3;
    const double upload = 4.0 * (double)rows->n * (double)rows->d / 1e10;
    return measuring + bookkeeping + upload;
}

bool glc_gpu_would_win(const glc_context *ctx, const glc_rows *rows, size_t k, bool gpu_is_open) {
    const double start = gpu_is_open ? 0 : 0.15; /* the context, and shaders from a warm cache */
    return start + gpu_seconds(ctx, rows, k) < cpu_seconds(ctx, rows, k);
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
    if (!fits || !glc_gpu_would_win(ctx, rows, k, ctx->gl != NULL)) return &glc_cpu_engine;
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
