/* Memory runs out at each host allocation in turn, and at each place where the driver is asked for
 * errors. Every one must end in GLC_ERR_MEMORY, give back what it took, and leave the context
 * usable. */
#include "gl/gl.h"
#include "library/support.h"

#include <math.h>

static long host_countdown = -1, gpu_countdown = -1; /* the call that brings one to 0 fails */

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_realloc(void *memory, size_t size);
GLenum __real_glGetError(void);
GLenum __wrap_glGetError(void);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void *__wrap_calloc(size_t count, size_t size) {
    return --host_countdown == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return --host_countdown == 0 ? NULL : __real_realloc(memory, size);
}

GLenum __wrap_glGetError(void) {
    return --gpu_countdown == 0 ? GL_OUT_OF_MEMORY : __real_glGetError();
}

static glc_status score_and_predict(glc_context *ctx, glc_data *data, const glc_result *result) {
    glc_score_options options;
    glc_score_options_init(&options, sizeof options);
    options.sample = 5;
    GLC_TRY(glc_score(data, result->labels, result->n, &options,
                      &(glc_scores){.size = sizeof(glc_scores)}));
    GLC_TRY(glc_score_agreement(ctx, result->labels, result->labels, result->n,
                                &(glc_agreement){.size = sizeof(glc_agreement)}));
    char bytes[256];
    glc_model *model = NULL;
    GLC_TRY(glc_model_load(ctx, bytes, glc_model_save(result->model, bytes, sizeof bytes), &model));
    const double rows[] = {3, 49};
    int32_t labels[2];
    const glc_status status = glc_predict(ctx, model, COLUMN(rows), NULL, labels, NULL);
    glc_model_destroy(model);
    return status;
}

/* A job that drops a row, scales, weighs and seeds; or that relocates empty clusters. */
static glc_status run_job(glc_context *ctx, bool relocating, uint64_t *hash) {
    const double x[] = {0, 1, NAN, 2, 50, 51, 52};
    const double weights[] = {1, 2, 1, 1, 1, 3, 1};
    const double start[] = {0, 900, 1000};
    glc_data_options data_options;
    glc_data_options_init(&data_options, sizeof data_options);
    data_options.scale = GLC_SCALE_ZSCORE;
    data_options.missing = GLC_MISSING_DROP;
    data_options.names = (const char *[]){"x"};
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = 3;
    options.init = relocating ? GLC_INIT_GIVEN : GLC_INIT_KMEANSPP;
    const glc_matrix start_matrix = *COLUMN(start);
    options.start = relocating ? &start_matrix : NULL;

    glc_data *data = NULL;
    glc_result *result = NULL;
    glc_status status = glc_data_from_matrix(ctx, COLUMN(x), weights, &data_options, &data);
    if (status == GLC_OK) status = glc_kmeans(data, &options, &result);
    CHECK((status == GLC_OK) == (result != NULL));
    if (result) status = score_and_predict(ctx, data, result);
    *hash = glc_result_hash(result);
    glc_result_destroy(result);
    glc_data_destroy(data);
    return status;
}

static void fail_each_in_turn(glc_context *ctx, long *countdown, bool relocating,
                              const char *message) {
    uint64_t expected = 0;
    CHECK_OK(ctx, run_job(ctx, relocating, &expected));
    long failures = 0;
    for (long turn = 1; turn == 1 || *countdown <= 0; turn++) {
        *countdown = turn;
        uint64_t hash = 0;
        const glc_status status = run_job(ctx, relocating, &hash);
        CHECK(status == GLC_ERR_MEMORY || (status == GLC_OK && hash == expected));
        if (status != GLC_OK) CHECK_CONTAINS(glc_error_message(ctx), message);
        CHECK(!ctx->gl || (ctx->gl->reserved_bytes == 0 && ctx->gl->entered == 0));
        if (status != GLC_OK && countdown == &gpu_countdown)
            CHECK(ctx->gl->spare_buffers.count == 0);
        failures += status != GLC_OK;
    }
    *countdown = -1;
    CHECK(failures >= 5);
}

static void memory_option(glc_context_options options) {
    options.memory = 64;
    glc_context *ctx = open_with(&options);
    uint64_t hash = 0;
    CHECK(run_job(ctx, false, &hash) == GLC_ERR_MEMORY);
    CHECK_CONTAINS(glc_error_message(ctx), "--memory allows");
    glc_context_destroy(ctx);
}

/* Pruning is a luxury: no budget that the plain kernels fit is too small for it. */
static void pruning_yields(glc_context *ctx) {
    size_t fitted = 0;
    for (ctx->options.memory = 256; ctx->options.memory < 8192; ctx->options.memory += 64) {
        uint64_t hashes[2];
        ctx->always_prune = false;
        if (run_job(ctx, true, &hashes[0]) != GLC_OK) continue;
        ctx->always_prune = true;
        CHECK_OK(ctx, run_job(ctx, true, &hashes[1]));
        CHECK(hashes[0] == hashes[1]);
        fitted++;
    }
    CHECK(fitted > 0);
}

static void run_out_of_memory(glc_engine engine, glc_profile profile) {
    glc_context_options options = logging_options(engine, 1);
    options.profile = profile;
    glc_context *ctx = open_with(&options);
    for (int relocating = 0; relocating <= 1; relocating++) {
        ctx->always_prune = !relocating;
        fail_each_in_turn(ctx, &host_countdown, relocating, "out of memory");
        if (ctx->gl) fail_each_in_turn(ctx, &gpu_countdown, relocating, "out of GPU memory");
    }
    if (ctx->gl) memory_option(options);
    if (engine == GLC_ENGINE_COMPUTE) pruning_yields(ctx);
    glc_context_destroy(ctx);
}

int main(void) {
    const glc_engine engines[] = {GLC_ENGINE_CPU, GLC_ENGINE_RASTER, GLC_ENGINE_COMPUTE};
    for (size_t i = 0; i < COUNT(engines); i++) run_out_of_memory(engines[i], GLC_PROFILE_MODERN);
    run_out_of_memory(GLC_ENGINE_RASTER, GLC_PROFILE_2007);
    return 0;
}
