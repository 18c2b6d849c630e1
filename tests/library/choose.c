/* The choice of an engine. The named shapes are those of docs/internals/performance.md. */
#include "library/engines/choose.h"
#include "check.h"
#include "library/engines/shared/kernels.h"

#include <glcluster/glcluster.h>

typedef struct job {
    size_t n, d, k;
} job;

static const job nothing = {0, 0, 0};
static const job iris = {150, 4, 3};
static const job spreadsheet = {20000, 10, 8};
static const job kdd = {494021, 34, 23};
static const job wide = {16384, 2048, 128};
static const job narrow = {10000000, 8, 32};
static const job paper = {10000000, 28, 128};
static const job paper_tenth = {1000000, 28, 128};
static const job vector_index = {1000000, 128, 1024};

static const glc_kernels sixteen_lanes = {.lanes = 16};
static const glc_kernels eight_lanes = {.lanes = 8};
static const glc_context server = {.threads = 16, .kernels = &sixteen_lanes};
static const glc_context laptop = {.threads = 2, .kernels = &eight_lanes};

static bool wins(const glc_context *ctx, job j, bool gpu_is_open) {
    return glc_gpu_would_win(ctx, &(glc_rows){.n = j.n, .d = j.d}, j.k, 1, gpu_is_open ? 1 : 0);
}

static void small_jobs_stay_on_the_processor(void) {
    const job small[] = {nothing, iris, spreadsheet};
    for (size_t i = 0; i < COUNT(small); i++) {
        CHECK(!wins(&server, small[i], true));
        CHECK(!wins(&laptop, small[i], false));
    }
}

static void middling_jobs_do_not_repay_a_start(void) {
    const job middling[] = {kdd, wide, paper_tenth};
    for (size_t i = 0; i < COUNT(middling); i++) {
        CHECK(!wins(&server, middling[i], false));
        CHECK(wins(&server, middling[i], true));
    }
}

static void large_jobs_do(void) {
    const job large[] = {narrow, paper, vector_index};
    for (size_t i = 0; i < COUNT(large); i++) CHECK(wins(&server, large[i], false));
}

static void a_slower_processor_gives_way_sooner(void) {
    glc_context unpruned = server;
    unpruned.options.prune = GLC_PRUNE_OFF;
    CHECK(wins(&unpruned, paper_tenth, false));
    CHECK(wins(&laptop, paper_tenth, false));
    /* Under four rows a cluster, the cpu engine does not prune. */
    CHECK(wins(&server, (job){15999, 64, 4000}, false));
    CHECK(!wins(&server, (job){16000, 64, 4000}, false));
}

static void the_gpu_that_is_there_counts(void) {
    const glc_rows rows = {.n = vector_index.n, .d = vector_index.d};
    const double integrated = 5e10 / 3e13;
    CHECK(glc_gpu_would_win(&server, &rows, vector_index.k, 1, 1));
    CHECK(!glc_gpu_would_win(&server, &rows, vector_index.k, 1, integrated));
}

static void many_fits_repay_a_start(void) {
    CHECK(glc_gpu_would_win(&server, &(glc_rows){.n = kdd.n, .d = kdd.d}, kdd.k, 20, 0));
}

static bool wins_on_sparse(const glc_context *ctx, job j, size_t entries) {
    static size_t starts[100001];
    starts[j.n] = entries;
    return glc_gpu_would_win(ctx, &(glc_rows){.n = j.n, .d = j.d, .starts = starts}, j.k, 1, 0);
}

static void sparse_rows_count_by_their_non_zeros(void) {
    const job archive = {100000, 100000, 100};
    CHECK(!wins_on_sparse(&laptop, (job){2225, 10000, 5}, 300000));
    CHECK(!wins_on_sparse(&laptop, archive, 200000));
    CHECK(wins_on_sparse(&laptop, archive, 20000000));
}

static void check_no_device_is_opened(glc_engine engine, job j, size_t memory) {
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = engine;
    options.memory = memory;
    glc_context *ctx = NULL;
    CHECK(glc_context_create(&options, &ctx) == GLC_OK);
    CHECK(glc_engine_choose(ctx, &(glc_rows){.n = j.n, .d = j.d}, j.k) == &glc_cpu_engine);
    CHECK(!ctx->gl);
    glc_context_destroy(ctx);
}

static glc_data *scatter(glc_context *ctx, size_t n) {
    static float values[2 * 20000];
    for (size_t i = 0; i < 2 * n; i++) values[i] = (float)(i * i % 1009);
    glc_data *data = NULL;
    CHECK(glc_data_from_matrix(ctx, &(glc_matrix){values, n, 2, 0, GLC_FLOAT32}, NULL, NULL,
                               &data) == GLC_OK);
    return data;
}

static glc_result *fit(glc_data *data) {
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = 2;
    glc_result *result = NULL;
    CHECK(glc_kmeans(data, &options, &result) == GLC_OK);
    return result;
}

/* Rows that are on raster leave it when more work comes. */
static int the_default_outgrows_raster(void) {
    glc_context *ctx = NULL;
    CHECK(glc_context_create(NULL, &ctx) == GLC_OK);
    glc_data *data = scatter(ctx, 20000);
    glc_result *small = fit(data);
    const bool has_opengl = ctx->gl != NULL;
    CHECK(strcmp(small->engine, has_opengl ? "raster" : "cpu") == 0);
    glc_data_expect(data, 100, 20000);
    glc_result *large = fit(data);
    CHECK(strcmp(large->engine, "raster") != 0);
    CHECK(memcmp(large->labels, small->labels, small->n * sizeof *small->labels) == 0);
    glc_result_destroy(small);
    glc_result_destroy(large);
    glc_data_destroy(data);
    glc_context_destroy(ctx);
    return has_opengl ? 0 : EXIT_SKIP;
}

int main(void) {
    the_gpu_that_is_there_counts();
    many_fits_repay_a_start();
    small_jobs_stay_on_the_processor();
    middling_jobs_do_not_repay_a_start();
    large_jobs_do();
    sparse_rows_count_by_their_non_zeros();
    a_slower_processor_gives_way_sooner();
    check_no_device_is_opened(GLC_ENGINE_FASTEST, spreadsheet, 0);
    check_no_device_is_opened(GLC_ENGINE_FASTEST, vector_index, 1 << 20);
    check_no_device_is_opened(GLC_ENGINE_AUTO, iris, 1 << 20);
    return the_default_outgrows_raster();
}
