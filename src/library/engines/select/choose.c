/* Which engine suits a job. The rates are fitted to docs/internals/performance.md, and rough on
 * purpose: they only have to rank the engines. */
#include "library/engines/choose.h"

#include "library/engines/cpu/pruning/pruner.h"
#include "library/engines/shared/kernels.h"
#include "library/engines/sparse/sparse.h"
#include "library/gl/gl.h"

#include <math.h>

/* Work is counted in passes of the dot-product filter over all rows. The shape does not tell how
 * well a fit will prune, so the counts are those of real data. The processor's is lower, since it
 * scores in bytes and can skip work row by row. */
enum { TYPICAL_ITERATIONS = 25, CPU_PASSES = 3, GPU_PASSES = 12 };

static const double GPU_START_SECONDS = 0.15; /* the context, and shaders from a warm cache */
static const double RASTER_SECONDS = 1;       /* nobody minds waiting so long for the 2007 method */

static double pass_products(const glc_rows *rows, size_t k) {
    return (double)rows->n * (double)k * (double)rows->d;
}

static double cpu_seconds(const glc_context *ctx, const glc_rows *rows, size_t k) {
    const double passes = glc_pruner_suits(ctx, rows, k) ? CPU_PASSES : 3 * TYPICAL_ITERATIONS;
    const double measuring = passes * pass_products(rows, k) / (3e9 * ctx->kernels->lanes);
    const double bookkeeping = (double)rows->n * (400e-9 + 15e-9 * (double)rows->d);
    return (measuring + bookkeeping) / ctx->threads;
}

static double gpu_seconds(const glc_context *ctx, const glc_rows *rows, size_t k, double speed) {
    const double passes = glc_may_prune_rows(ctx, rows) ? GPU_PASSES : 2 * TYPICAL_ITERATIONS;
    const double measuring = passes * pass_products(rows, k) / 1.5e13;
    const double bookkeeping = (double)rows->n * 0.7e-9;
    return (measuring + bookkeeping) / speed + TYPICAL_ITERATIONS * 0.2e-3;
}

/* Sparse rows have their sums on the host either way. The processor reads a panel's line for each
 * non-zero; the GPU does that at once, but every center has to be sent to it. */
static double sparse_seconds_saved(const glc_context *ctx, const glc_rows *rows, size_t k,
                                   double speed) {
    const double entries = (double)rows->starts[rows->n];
    const double panels = (double)glc_div_up(k, GLC_PANEL_WIDTH);
    const double on_cpu = panels * entries * 2e-9 / ctx->threads;
    const double sending = 4.0 * (double)k * (double)rows->d / 1e10;
    const double on_gpu = panels * (entries * 2e-11 / speed + 0.1e-3) + sending;
    return TYPICAL_ITERATIONS * (on_cpu - on_gpu) - 10 * entries / 5e9;
}

static double gpu_bytes(const glc_rows *rows) {
    if (!glc_is_sparse(rows)) return (double)rows->n * (16.0 * (double)glc_groups(rows) + 16);
    const double quads = (double)rows->starts[rows->n]; /* at worst */
    return 32 * quads + 4.0 * (GLC_PANEL_WIDTH + 2) * (double)(rows->n + rows->d);
}

bool glc_gpu_would_win(const glc_context *ctx, const glc_rows *rows, size_t k, double fits,
                       double speed) {
    const double start = speed > 0 ? 0 : GPU_START_SECONDS;
    if (speed == 0) speed = 1; /* it is worth opening if the best of GPUs would win */
    if (glc_is_sparse(rows)) return start < fits * sparse_seconds_saved(ctx, rows, k, speed);
    const double upload = 4.0 * (double)rows->n * (double)rows->d / 1e10;
    return start + upload + fits * gpu_seconds(ctx, rows, k, speed) <
           fits * cpu_seconds(ctx, rows, k);
}

/* A device that opened inside glc_engine_enter() would be left without having been entered. */
static bool is_open(glc_context *ctx, glc_gl_need need) {
    return ctx->gl || (!ctx->entered && glc_gl_open(ctx, need) == GLC_OK);
}

bool glc_open_hardware_gpu(glc_context *ctx) {
    if (!is_open(ctx, GLC_GL_COMPUTE)) return false;
    return !glc_gl_device(ctx->gl)->software && glc_gl_device(ctx->gl)->compute;
}

/* The open GPU's share of an H100's speed. One that cannot be measured counts as a small one. */
static double gpu_speed(glc_context *ctx) {
    const double h100 = 3e13;
    const double integrated = 5e10;
    const double measured = glc_gl_speed(ctx->gl);
    return (measured > 0 ? measured : integrated) / h100;
}

const glc_engine_ops *glc_engine_named(const glc_context *ctx) {
    switch (ctx->options.engine) {
    case GLC_ENGINE_RASTER: return &glc_raster_engine;
    case GLC_ENGINE_COMPUTE: return &glc_compute_engine;
    case GLC_ENGINE_CPU: return &glc_cpu_engine;
    case GLC_ENGINE_FASTEST:
    case GLC_ENGINE_AUTO: break;
    }
    return NULL;
}

/* The raster engine draws once for each center in each step, seeding's steps included, and again
 * for each further set of textures that wide rows fill. A fragment counts for each texel it reads.
 */
void glc_engine_expect(glc_context *ctx, const glc_rows *rows, double k) {
    enum { SEEDING_STEPS = 5, TEXELS_IN_A_DRAW = 8 };
    /* More rows take longer to settle. */
    const double iterations = fmin(fmax(sqrt((double)rows->n) / 2, TYPICAL_ITERATIONS), 100);
    const double passes = k * (iterations + SEEDING_STEPS);
    const double texels = (double)glc_groups(rows);
    ctx->draws += passes * (1 + texels / TEXELS_IN_A_DRAW);
    ctx->fragments += passes * (double)rows->n * texels;
}

/* Compiling the shaders takes longer the wider the rows are. */
static double raster_seconds(const glc_context *ctx, const glc_rows *rows, bool software) {
    const double compiling = 4e-3 * (double)glc_groups(rows);
    if (software) return compiling + ctx->draws * 60e-6 + ctx->fragments * 5e-9;
    return compiling + ctx->draws * 30e-6 + ctx->fragments * 0.5e-9;
}

static bool fits_in_memory(const glc_context *ctx, double bytes) {
    return ctx->options.memory == 0 || bytes < (double)ctx->options.memory;
}

/* The estimate never looks at a clock, so the same job always gets the same answer. */
bool glc_raster_suits(glc_context *ctx, const glc_rows *rows) {
    const double targets = 64 << 20; /* more than any method draws into beside small rows */
    if (ctx->options.engine != GLC_ENGINE_AUTO || rows->n == 0 ||
        !fits_in_memory(ctx, targets + 64.0 * (double)rows->n * (double)glc_groups(rows)) ||
        raster_seconds(ctx, rows, false) > RASTER_SECONDS)
        return false;
    if (!is_open(ctx, GLC_GL_RASTER) || !glc_gl_device(ctx->gl)->raster) {
        ctx->draws = INFINITY; /* no later job looks for a device again */
        return false;
    }
    return raster_seconds(ctx, rows, glc_gl_device(ctx->gl)->software) <= RASTER_SECONDS;
}

/* A GPU's speed is known only once it is open, so the question is asked before and after. */
static const glc_engine_ops *fastest(glc_context *ctx, const glc_rows *rows, size_t k,
                                     double fits) {
    const double bytes = 1.25 * gpu_bytes(rows);
    const bool on_gpu = fits_in_memory(ctx, bytes) &&
                        glc_gpu_would_win(ctx, rows, k, fits, ctx->on_hardware ? 1 : 0) &&
                        glc_open_hardware_gpu(ctx) && bytes < (double)glc_gl_available(ctx->gl) &&
                        glc_gpu_would_win(ctx, rows, k, fits, gpu_speed(ctx));
    return on_gpu ? &glc_compute_engine : &glc_cpu_engine;
}

const glc_engine_ops *glc_engine_review(glc_context *ctx, const glc_engine_ops *current,
                                        const glc_rows *rows, size_t k, double fits) {
    if (current && (current != &glc_raster_engine || ctx->entered)) return current;
    if (glc_engine_named(ctx)) return glc_engine_named(ctx);
    return glc_raster_suits(ctx, rows) ? &glc_raster_engine : fastest(ctx, rows, k, fits);
}

const glc_engine_ops *glc_engine_choose(glc_context *ctx, const glc_rows *rows, size_t k) {
    glc_engine_expect(ctx, rows, (double)k);
    return glc_engine_review(ctx, NULL, rows, k, 1);
}
