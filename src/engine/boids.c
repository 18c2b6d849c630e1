/* Which engine suits a flight. As in choose.c, the rates only have to rank the engines. */
#include "engine/boids.h"

#include "gl/context.h"

static bool gpu_would_win(const glc_context *ctx, size_t n, size_t steps) {
    const double pairs = (double)n * (double)n;
    const double cpu_step = pairs / (1.5e9 * ctx->threads);
    const double gpu_step = 0.2e-3 + pairs / 2e11;
    const double start = ctx->gl ? 0 : 0.3; /* the context, and shaders from a warm cache */
    return start + (double)steps * gpu_step < (double)steps * cpu_step;
}

const glc_boids_ops *glc_boids_choose(glc_context *ctx, size_t n, size_t steps) {
    switch (ctx->options.engine) {
    case GLC_ENGINE_RASTER: return &glc_raster_boids;
    case GLC_ENGINE_COMPUTE: return &glc_compute_boids;
    case GLC_ENGINE_CPU: return &glc_cpu_boids;
    case GLC_ENGINE_FASTEST: break;
    }
    const size_t bytes = 512 * glc_kin_padded(n); /* more than the planes and the kin take */
    const bool fits = ctx->options.memory == 0 || bytes < ctx->options.memory;
    if (!fits || !gpu_would_win(ctx, n, steps)) return &glc_cpu_boids;
    if (!ctx->gl && glc_gl_open(ctx, GLC_GL_COMPUTE) != GLC_OK) return &glc_cpu_boids;
    return glc_gl_device(ctx->gl)->software ? &glc_cpu_boids : &glc_compute_boids;
}
