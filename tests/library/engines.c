/* The engine interface itself, where k-means cannot reach: the most clusters on few rows, and means
 * that fall exactly between two floats. Usage: test_engines raster|compute|cpu. */
#include "library/data/data.h"
#include "library/support.h"

#include <math.h>

typedef struct bench {
    glc_data *data;
    const glc_fit_ops *ops;
    glc_fit *fit;
} bench;

static bench assign_once(glc_context *ctx, const glc_matrix *x, const double *weights,
                         const float *centers, size_t k, glc_assignment *assignment) {
    bench b = {0};
    double seconds = 0;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, x, weights, NULL, &b.data));
    CHECK_OK(ctx, glc_data_enter(b.data, k, &seconds));
    b.ops = b.data->points->engine->fit;
    CHECK_OK(ctx, b.ops->create(b.data->points, centers, k, &b.fit));
    CHECK_OK(ctx, b.ops->assign(b.fit, assignment));
    return b;
}

static void put_away(glc_context *ctx, const bench *b) {
    b->ops->destroy(b->fit);
    glc_engine_leave(ctx);
    glc_data_destroy(b->data);
}

/* Center c lies at c, and the rows beside those where a round or a page ends. */
static void most_clusters(glc_context *ctx) {
    const int32_t expected[] = {0, 127, 128, 255, 256, 510, 511, 29999, 30000, 60000, 65534, 65535};
    float x[COUNT(expected)];
    for (size_t i = 0; i < COUNT(x); i++)
        x[i] = (float)expected[i] + 0.5F; /* a tie with the next */
    float *centers = zeroed(GLC_MAX_CLUSTERS, sizeof *centers);
    for (size_t c = 0; c < GLC_MAX_CLUSTERS; c++) centers[c] = (float)c;

    glc_assignment assignment;
    const bench b = assign_once(ctx, &(glc_matrix){x, COUNT(x), 1, 0, GLC_FLOAT32}, NULL, centers,
                                GLC_MAX_CLUSTERS, &assignment);
    CHECK(assignment.moved == COUNT(x) && assignment.empty == GLC_MAX_CLUSTERS - COUNT(x));
    int32_t labels[COUNT(x)];
    CHECK_OK(ctx, b.ops->read_labels(b.fit, labels));
    CHECK(memcmp(labels, expected, sizeof labels) == 0);
    bool changed = false;
    CHECK_OK(ctx, b.ops->update(b.fit, &changed));
    CHECK_OK(ctx, b.ops->read_centers(b.fit, centers));
    CHECK(changed && centers[65535] == 65535.5F && centers[65533] == 65533);
    put_away(ctx, &b);
    free(centers);
}

static void means_round_to_nearest_even(glc_context *ctx) {
    const float ulp = 0x1p-23F;
    /* Each column is a case. The third row's weight is tiny, and tips a tie or leaves it. */
    const float x[3][7] = {
        {1, 1 + ulp, -1, 1, 1 + ulp, 0x1p-39F, 0x1p39F},
        {1 + ulp, 1 + 2 * ulp, -1 - ulp, 1 + ulp, 1 + 2 * ulp, -0x1p-40F, -0x1p39F},
        {1, 1, -1, 2, 2, 0, 4}};
    const float tied[7] = {1, 1 + 2 * ulp, -1, 1, 1 + 2 * ulp, 0, 0};
    const float tipped[7] = {1, 1 + ulp, -1, 1 + ulp, 1 + 2 * ulp, 0, 0x1p-39F};
    for (int tip = 0; tip <= 1; tip++) {
        const double weights[3] = {1, 1, tip ? 0x1p-40 : 0};
        float center[7] = {0};
        glc_assignment assignment;
        const bench b = assign_once(ctx, &(glc_matrix){x, 3, 7, 0, GLC_FLOAT32}, weights, center, 1,
                                    &assignment);
        bool changed = false;
        CHECK_OK(ctx, b.ops->update(b.fit, &changed));
        CHECK_OK(ctx, b.ops->read_centers(b.fit, center));
        for (size_t j = 0; j < 7; j++) CHECK(center[j] == (tip ? tipped : tied)[j]);
        put_away(ctx, &b);
    }
}

/* Large enough for the upload ring, with a stride and with padding. */
static void large_strided_upload(glc_context *ctx) {
    enum { N = 150000, D = 3, STRIDE = 5 };
    float *x = zeroed(N, STRIDE * sizeof *x);
    for (size_t i = 0; i < (size_t)N * STRIDE; i++)
        x[i] = i % STRIDE < D ? (float)(i / STRIDE % 1000 + i % STRIDE) : NAN;
    const glc_kmeans_options options = until_stable(1);
    glc_result *result =
        fit(ctx, &(glc_matrix){x, N, D, STRIDE, GLC_FLOAT32}, NULL, NULL, &options);
    for (size_t j = 0; j < D; j++) CHECK(result->centers[j] == 499.5 + (double)j);
    CHECK(result->inertia == (1000.0 * 1000 - 1) / 12 * N * D);
    glc_result_destroy(result);
    free(x);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    glc_context *ctx = open_runner(argv[1], 2);
    most_clusters(ctx);
    means_round_to_nearest_even(ctx);
    large_strided_upload(ctx);
    glc_context_destroy(ctx);
    return 0;
}
