/* Rows beyond the budget give the cpu engine's bits, within the budget, and proven rows stay home.
 *
 * Usage: test_blocks RUNNER. */
#include "library/engines/blocks/blocks.h"
#include "library/data/data.h"
#include "library/engines/distances.h"
#include "library/gl/gl.h"
#include "library/support.h"

enum { N = 20011, D = 3, K = 7, ROW_BYTES = 16, MOST_NAMES = 4096 };

static float values[N * D];
static double weights[N];
static const glc_matrix x = {values, N, D, 0, GLC_FLOAT32};
static glc_context *gpu, *cpu;
static uint64_t peak_bytes;

/* Asks the driver, not the library's own count. Small transfers need no ring. */
static uint64_t bytes_held(void) {
    uint64_t bytes = 0;
    for (GLuint name = 1; name < MOST_NAMES; name++) {
        if (!glIsBuffer(name) || name == gpu->gl->ring.name) continue;
        GLint size = 0;
        GLint mapped = 0;
        glBindBuffer(GL_COPY_READ_BUFFER, name);
        glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
        glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_MAPPED, &mapped);
        if (!mapped || gpu->gl->device.view.software) bytes += (uint64_t)size;
    }
    return bytes;
}

static bool watch_memory(void *user, const char *stage, uint64_t done, uint64_t total) {
    (void)user, (void)total;
    if (strcmp(stage, "iteration") == 0 && done == 1 && bytes_held() > peak_bytes)
        peak_bytes = bytes_held();
    return true;
}

/* Returns the bytes streamed for each assignment. */
static uint64_t check_fit(uint64_t budget, glc_metric metric, const glc_kmeans_options *options) {
    glc_data_options intake;
    glc_data_options_init(&intake, sizeof intake);
    intake.metric = metric;
    gpu->gl->free_bytes = budget; /* unlike a stated limit, it lets spare buffers be kept */
    peak_bytes = 0;
    glc_result *expected = fit(cpu, &x, weights, &intake, options);
    glc_result *streamed = fit(gpu, &x, weights, &intake, options);
    CHECK(expected->iterations > 2 && same_bits(expected, streamed));
    CHECK(peak_bytes <= budget);
    CHECK(peak_bytes > 0 || gpu->options.engine == GLC_ENGINE_RASTER);
    const uint64_t bytes = streamed->streamed_bytes / streamed->assignments;
    glc_result_destroy(expected);
    glc_result_destroy(streamed);
    return bytes;
}

static void check_queries(void) {
    static int32_t labels[2][N];
    static float folds[2][3][N];
    static const float ones[K] = {1, 1, 1, 1, 1, 1, 1};
    for (size_t i = 0; i < 2; i++) {
        glc_context *ctx = i ? gpu : cpu;
        glc_data *data = NULL;
        double seconds = 0;
        CHECK_OK(ctx, glc_data_from_matrix(ctx, &x, weights, NULL, &data));
        CHECK_OK(ctx, glc_data_enter_streaming(data, K, &seconds));
        const glc_engine_ops *ops = data->points->engine;
        const glc_distance_query query = {GLC_REDUCE_SUM,
                                          0,
                                          N,
                                          values,
                                          K,
                                          .least = folds[i][0],
                                          .greatest = folds[i][1],
                                          .sum = folds[i][2],
                                          .weights = ones};
        CHECK_OK(ctx, ops->nearest(data->points, values, K, labels[i]));
        CHECK_OK(ctx, glc_reduce_distances(data->points, &query));
        glc_engine_leave(ctx);
        glc_data_destroy(data);
    }
    CHECK(memcmp(labels[0], labels[1], sizeof labels[0]) == 0);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    CHECK(memcmp(folds[0], folds[1], sizeof folds[0]) == 0);
}

static void check_bytes_sent(void) {
    glc_kmeans_options options = until_stable(K);
    options.max_iter = 30;
    CHECK(check_fit(4 << 20, GLC_METRIC_EUCLIDEAN, &options) == 0);
    const uint64_t pruned = check_fit(600 << 10, GLC_METRIC_EUCLIDEAN, &options);
    gpu->options.prune = GLC_PRUNE_OFF;
    const uint64_t plain = check_fit(600 << 10, GLC_METRIC_EUCLIDEAN, &options);
    CHECK(plain > 0 && plain < (uint64_t)N * ROW_BYTES); /* a head stays */
    CHECK(pruned > 0 && pruned < plain / 2);
    CHECK(check_fit(64 << 10, GLC_METRIC_EUCLIDEAN, &options) == (uint64_t)N * ROW_BYTES);
    gpu->options.prune = GLC_PRUNE_ON;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    seed_numbers(11);
    for (size_t i = 0; i < COUNT(values); i++) values[i] = (float)(any_unit() - 0.3);
    for (size_t i = 0; i < N; i++) weights[i] = (double)any_below(4);
    cpu = open_engine(GLC_ENGINE_CPU, 1);
    gpu = open_runner(argv[1], 2);
    gpu->options.progress = watch_memory;
    if (gpu->options.engine == GLC_ENGINE_COMPUTE) check_bytes_sent();

    glc_kmeans_options options = until_stable(K);
    options.max_iter = 8;
    options.init = GLC_INIT_KMEANSPP;
    CHECK(check_fit(300 << 10, GLC_METRIC_EUCLIDEAN, &options) > 0);
    CHECK(check_fit(200 << 10, GLC_METRIC_COSINE, &options) > 0);

    /* Equal centers leave all but one cluster empty, so rows are relocated. */
    static const double zeros[K * D];
    options.init = GLC_INIT_GIVEN;
    options.start = &(const glc_matrix){zeros, K, D, 0, GLC_FLOAT64};
    CHECK(check_fit(250 << 10, GLC_METRIC_EUCLIDEAN, &options) > 0);
    check_queries();
    glc_context_destroy(gpu);
    glc_context_destroy(cpu);
    return 0;
}
