#include "library/engines/shared/gpu_mixer.h"

#include "library/gl/debug.h"

#include <stdlib.h>
#include <string.h>

/* A moment sums a span of rows, a total sums a fold of spans, and the host the rest in double. */
enum { SPAN = 64, FOLD = 64, VECTOR_BYTES = 16 };

static const char *const pass_names[GLC_MIX_PASSES] = {
    "whiten", "log densities", "likeliest components", "shares", "moments", "totals"};

size_t glc_gpu_mixer_most_rows(const glc_context *ctx, const glc_rows *rows) {
    const size_t row_bytes = (glc_groups(rows) + 3) * VECTOR_BYTES; /* with raster's targets */
    return glc_max(1, glc_gl_available(ctx->gl) / 4 / row_bytes);
}

/* The elements that an array needs for a batch of n rows. */
static size_t elements(const glc_gpu_mixer *mixer, glc_mix_array array, size_t n) {
    const size_t k = mixer->base.k;
    switch (array) {
    case GLC_MIX_WHITE: return n * k * mixer->groups;
    case GLC_MIX_DENSITIES:
    case GLC_MIX_SHARES: return n * k;
    case GLC_MIX_MOMENTS: return glc_div_up(n, SPAN) * k * mixer->sum_vectors;
    case GLC_MIX_TOTALS: return glc_div_up(n, (size_t)SPAN * FOLD) * k * mixer->sum_vectors;
    case GLC_MIX_ROWS: return n * mixer->groups;
    case GLC_MIX_WEIGHTS: return glc_div_up(n, 4);
    case GLC_MIX_GAUSSIANS: return 2 * mixer->set_vectors;
    default: return n;
    }
}

/* Sizes the arrays for batch_rows, and tells whether the device has room for them. */
static bool arrays_fit(glc_gpu_mixer *mixer) {
    size_t total = 0;
    for (glc_mix_array a = 0; a < GLC_MIX_ARRAYS; a++) {
        mixer->lines[a] = glc_div_up(elements(mixer, a, mixer->batch_rows), GLC_MIX_LINE);
        if (mixer->lines[a] * GLC_MIX_LINE > mixer->backend->most_elements(mixer->gl)) return false;
        total += mixer->lines[a] * GLC_MIX_LINE * VECTOR_BYTES;
    }
    return total <= glc_gl_available(mixer->gl);
}

static glc_status plan_batches(glc_gpu_mixer *mixer) {
    const glc_rows *rows = mixer->base.points->rows;
    for (mixer->batch_rows = rows->n; mixer->batch_rows > 0;
         mixer->batch_rows = mixer->batch_rows * 7 / 8)
        if (arrays_fit(mixer)) return GLC_OK;
    return glc_fail(mixer->gl->ctx, GLC_ERR_UNSUPPORTED,
                    "%zu components of %zu columns are too many for the %s engine within its "
                    "memory; use `GLC_ENGINE_CPU` or more `memory`%s",
                    mixer->base.k, rows->d, mixer->base.points->engine->name,
                    mixer->base.full ? ", or `GLC_COVARIANCE_DIAGONAL`" : "");
}

static glc_status build_programs(glc_gpu_mixer *mixer) {
    for (glc_mix_array pass = 0; pass < GLC_MIX_PASSES; pass++) {
        glc_defines defines = {.length = 0};
        glc_define(&defines, "PASS", pass);
        glc_define(&defines, "LINE", GLC_MIX_LINE);
        if (pass == GLC_MIX_WHITE || pass == GLC_MIX_MOMENTS)
            glc_define(&defines, "FULL", mixer->base.full);
        glc_define(&defines, "SPAN", SPAN);
        glc_define(&defines, "FOLD", FOLD);
        GLC_TRY(
            glc_program_get(mixer->gl, mixer->backend->shader, &defines, &mixer->programs[pass]));
    }
    return GLC_OK;
}

glc_status glc_gpu_mixer_create(const glc_mixer_backend *backend, glc_mixer shape,
                                glc_mixer **out) {
    glc_context *ctx = shape.points->ctx;
    glc_gpu_mixer *mixer = glc_alloc(ctx, 1, backend->size);
    if (!mixer) return GLC_ERR_MEMORY;
    *out = &mixer->base;
    const size_t groups = glc_groups(shape.points->rows);
    *mixer = (glc_gpu_mixer){.base = shape, .backend = backend, .gl = ctx->gl, .groups = groups};
    mixer->sum_vectors = glc_sum_count(shape.points->rows->d, shape.full) / 4;
    mixer->set_vectors = shape.k * (1 + groups + groups * (shape.full ? 4 * groups : 1));
    GLC_TRY(plan_batches(mixer));
    const size_t *lines = mixer->lines;
    const size_t staged =
        glc_max(lines[GLC_MIX_SHARES], glc_max(lines[GLC_MIX_TOTALS], lines[GLC_MIX_GAUSSIANS]));
    mixer->staging = glc_alloc(ctx, staged * GLC_MIX_LINE, VECTOR_BYTES);
    if (!mixer->staging) return GLC_ERR_MEMORY;
    GLC_TRY(build_programs(mixer));
    return backend->create_arrays(mixer);
}

void glc_gpu_mixer_free(glc_gpu_mixer *mixer) {
    free(mixer->staging);
    free(mixer);
}

/* In the layout of mixture.glsl, where neighboring invocations read neighboring elements. */
static void pack(const glc_gpu_mixer *mixer, const glc_gaussians *gaussians, float *set) {
    const size_t k = mixer->base.k;
    const size_t d = mixer->base.points->rows->d;
    const size_t plane = 4 * k * mixer->groups;
    memset(set, 0, mixer->set_vectors * VECTOR_BYTES);
    for (size_t c = 0; c < k; c++) {
        set[4 * c] = gaussians->log_peaks[c];
        for (size_t j = 0; j < d; j++) {
            float *mean = set + 4 * (k + c * mixer->groups) + j;
            *mean = gaussians->means[c * d + j];
            if (!mixer->base.full) mean[plane] = gaussians->whiteners[c * d + j];
            for (size_t m = 0; mixer->base.full && m <= j; m++)
                mean[(1 + m) * plane] = gaussians->whiteners[(c * d + j) * d + m];
        }
    }
}

/* `set` is 0 for the mixture, and 1 for the basis. */
static void run(glc_gpu_mixer *mixer, const glc_expectation *pass, glc_mix_array array,
                size_t set) {
    const GLuint program = mixer->programs[array];
    const size_t count = elements(mixer, array, mixer->batch.count);
    const struct {
        const char *name;
        size_t value;
    } uniforms[] = {{"u_elements", count},
                    {"u_rows", mixer->batch.count},
                    {"u_offset", mixer->batch.offset},
                    {"u_k", mixer->base.k},
                    {"u_groups", mixer->groups},
                    {"u_sums", mixer->sum_vectors},
                    {"u_set", set * mixer->set_vectors},
                    {"u_hard", pass->hard},
                    {"u_weighted", mixer->base.points->rows->weights != NULL}};
    glc_gl_begin_pass(mixer->gl, "mixture: %s", pass_names[array]);
    glUseProgram(program);
    for (size_t u = 0; u < GLC_COUNT(uniforms); u++)
        glUniform1i(glGetUniformLocation(program, uniforms[u].name), (GLint)uniforms[u].value);
    mixer->backend->fill(mixer, array, count);
    glc_gl_end_pass(mixer->gl);
}

static glc_status read_array(glc_gpu_mixer *mixer, glc_mix_array array) {
    return mixer->backend->read(mixer, array, elements(mixer, array, mixer->batch.count),
                                mixer->staging);
}

static glc_status add_sums(glc_gpu_mixer *mixer, const glc_expectation *pass) {
    if (pass->basis != pass->mixture) run(mixer, pass, GLC_MIX_WHITE, 1);
    run(mixer, pass, GLC_MIX_MOMENTS, 0);
    run(mixer, pass, GLC_MIX_TOTALS, 0);
    GLC_TRY(read_array(mixer, GLC_MIX_TOTALS));
    const size_t count = 4 * mixer->base.k * mixer->sum_vectors;
    for (size_t fold = 0; fold * SPAN * FOLD < mixer->batch.count; fold++)
        for (size_t s = 0; s < count; s++) pass->sums[s] += mixer->staging[fold * count + s];
    return GLC_OK;
}

static glc_status visit_batch(glc_gpu_mixer *mixer, const glc_expectation *pass, size_t first) {
    const size_t n = mixer->batch.count;
    const size_t k = mixer->base.k;
    const float *weights = mixer->base.points->rows->weights;
    if (weights) {
        memcpy(mixer->staging, weights + first, n * sizeof *weights);
        mixer->backend->write(mixer, GLC_MIX_WEIGHTS, glc_div_up(n, 4), mixer->staging);
    }
    for (glc_mix_array array = GLC_MIX_WHITE; array <= GLC_MIX_SHARES; array++)
        run(mixer, pass, array, 0);
    if (pass->labels) {
        GLC_TRY(read_array(mixer, GLC_MIX_VERDICTS));
        for (size_t i = 0; i < n; i++) pass->labels[first + i] = (int32_t)mixer->staging[4 * i + 2];
    }
    if (pass->shares) {
        GLC_TRY(read_array(mixer, GLC_MIX_SHARES));
        for (size_t i = 0; i < n * k; i++) pass->shares[first * k + i] = mixer->staging[4 * i + 2];
    }
    return pass->sums ? add_sums(mixer, pass) : GLC_OK;
}

glc_status glc_gpu_mixer_expect(glc_mixer *base, const glc_expectation *pass) {
    glc_gpu_mixer *mixer = (glc_gpu_mixer *)base;
    const size_t sets = pass->sums && pass->basis != pass->mixture ? 2 : 1;
    pack(mixer, pass->mixture, mixer->staging);
    if (sets == 2) pack(mixer, pass->basis, mixer->staging + 4 * mixer->set_vectors);
    mixer->backend->write(mixer, GLC_MIX_GAUSSIANS, sets * mixer->set_vectors, mixer->staging);
    const size_t n = base->points->rows->n;
    for (size_t first = 0; first < n; first += mixer->batch.count) {
        mixer->batch.count = glc_min(mixer->batch_rows, n - first);
        GLC_TRY(mixer->backend->load_rows(mixer, first));
        GLC_TRY(visit_batch(mixer, pass, first));
    }
    return GLC_OK;
}
