/* Which engine suits a job. The rates are fitted to docs/performance.md, and rough on purpose: they
 * only have to rank the engines. */
#include "engine/choose.h"

#include "engine/boids.h"
#include "engine/host/pruning/pruner.h"
#include "engine/simd/kernels.h"
#include "engine/sparse/sparse.h"
#include "gl/context.h"

/* Work is counted in passes of the dot-product filter over all rows. A pruned fit costs about 3 on
 * clear clusters and 50 on noise, and the shape does not tell which it will be; their geometric
 * mean is off by the least factor. */
enum { TYPICAL_ITERATIONS = 25, PRUNED_PASSES = 12 };

static const double GPU_START_SECONDS = 0.15; /* the context, and shaders from a warm cache */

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
    const double passes = glc_may_prune_rows(ctx, rows) ? PRUNED_PASSES : 2 * TYPICAL_ITERATIONS;
    const double measuring = passes * pass_products(rows, k) / 5e12;
    const double bookkeeping = (double)rows->n * 2e-9 + TYPICAL_ITERATIONS * 0.2e-3;
    const double upload = 4.0 * (double)rows->n * (double)rows->d / 1e10;
    return measuring + bookkeeping + upload;
}

/* Sparse rows have their sums on the host either way. The processor reads a panel's line for each
 * non-zero; the GPU does that at once, but every center has to be sent to it. */
static double sparse_seconds_saved(const glc_context *ctx, const glc_rows *rows, size_t k) {
    const double entries = (double)rows->starts[rows->n];
    const double panels = (double)glc_div_up(k, GLC_PANEL_WIDTH);
    const double on_cpu = panels * entries * 2e-9 / ctx->threads;
    const double sending = 4.0 * (double)k * (double)rows->d / 1e10;
    const double on_gpu = panels * (entries * 5e-11 + 0.1e-3) + sending;
    return TYPICAL_ITERATIONS * (on_cpu - on_gpu) - 10 * entries / 5e9;
}

static double gpu_bytes(const glc_rows *rows) {
    if (!glc_is_sparse(rows)) return (double)rows->n * (16.0 * (double)glc_groups(rows) + 16);
    const double quads = (double)rows->starts[rows->n]; /* at worst */
    return 32 * quads + 4.0 * (GLC_PANEL_WIDTH + 2) * (double)(rows->n + rows->d);
}

bool glc_gpu_would_win(const glc_context *ctx, const glc_rows *rows, size_t k, bool gpu_is_open) {
    const double start = gpu_is_open ? 0 : GPU_START_SECONDS;
    if (glc_is_sparse(rows)) return start < sparse_seconds_saved(ctx, rows, k);
    return start + gpu_seconds(ctx, rows, k) < cpu_seconds(ctx, rows, k);
}

/* Nobody knows how long a stream will be, so the processor goes on until it has spent what a GPU
 * takes to start. It also keeps small batches, and queries that its index answers quickly. */
bool glc_gpu_would_join_sooner(double seconds, uint64_t arrivals, size_t batch) {
    return seconds > GPU_START_SECONDS && seconds > 100e-9 * (double)arrivals && batch >= 1000;
}

bool glc_open_hardware_gpu(glc_context *ctx) {
    if (!ctx->gl && glc_gl_open(ctx, GLC_GL_COMPUTE) != GLC_OK) return false;
    return !glc_gl_device(ctx->gl)->software;
}

const glc_engine_ops *glc_engine_named(const glc_context *ctx) {
    switch (ctx->options.engine) {
    case GLC_ENGINE_RASTER: return &glc_raster_engine;
    case GLC_ENGINE_COMPUTE: return &glc_compute_engine;
    case GLC_ENGINE_CPU: return &glc_cpu_engine;
    case GLC_ENGINE_FASTEST: break;
    }
    return NULL;
}

const glc_engine_ops *glc_engine_choose(glc_context *ctx, const glc_rows *rows, size_t k) {
    if (glc_engine_named(ctx)) return glc_engine_named(ctx);
    const double bytes = gpu_bytes(rows);
    const bool fits = ctx->options.memory == 0 || 1.25 * bytes < (double)ctx->options.memory;
    if (!fits || !glc_gpu_would_win(ctx, rows, k, ctx->gl != NULL)) return &glc_cpu_engine;
    return glc_open_hardware_gpu(ctx) ? &glc_compute_engine : &glc_cpu_engine;
}

static bool gpu_would_fly_sooner(const glc_context *ctx, size_t n, size_t steps) {
    const double pairs = (double)n * (double)n;
    const double cpu_step = pairs / (1.5e9 * ctx->threads);
    const double gpu_step = 0.2e-3 + pairs / 2e11;
    const double start = ctx->gl ? 0 : 2 * GPU_START_SECONDS;
    return start + (double)steps * gpu_step < (double)steps * cpu_step;
}

const glc_engine_ops *glc_boids_choose(glc_context *ctx, size_t n, size_t steps) {
    if (glc_engine_named(ctx)) return glc_engine_named(ctx);
    const size_t bytes = 512 * glc_kin_padded(n); /* more than the planes and the kin take */
    const bool fits = ctx->options.memory == 0 || bytes < ctx->options.memory;
    if (!fits || !gpu_would_fly_sooner(ctx, n, steps)) return &glc_cpu_engine;
    return glc_open_hardware_gpu(ctx) ? &glc_compute_engine : &glc_cpu_engine;
}

static void advise_against_zeros(const glc_points *points) {
    const glc_rows *rows = points->rows;
    const double values = (double)rows->n * (double)rows->d;
    const double share = (double)rows->starts[rows->n] / values;
    if (values < 1e5 || share > 0.25) return;
    glc_log(
        points->ctx, GLC_LOG_NOTE,
        "the raster engine is a poor choice here: it stores and multiplies the zeros too, which "
        "are %.1f%% of the values; --engine cpu gives the same result much sooner",
        100 * (1 - share));
}

void glc_engine_advise(const glc_points *points, size_t k) {
    if (points->engine == &glc_sparse_raster_engine) advise_against_zeros(points);
    if (points->engine != &glc_raster_engine || points->ctx->options.profile == GLC_PROFILE_2007)
        return;
    const glc_device *device = glc_gl_device(points->ctx->gl);
    /* Below these sizes a whole raster fit takes about a second, and nobody is waiting. */
    if (step_operations(points->rows, k) < (device->software ? 1e8 : 4e9)) return;
    glc_log(points->ctx, GLC_LOG_NOTE,
            "the raster engine is the 2007 method; --engine %s is much faster",
            device->compute && !device->software ? "compute" : "cpu");
}
