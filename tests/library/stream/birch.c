/* The CF tree, and BIRCH's threshold and bound. */
#include "library/methods/stream/birch/cf_tree.h"
#include "library/stream/support.h"

#include <math.h>

enum { BOUND = 4096 };

static glc_context *ctx;

/* Returns the node's rows, and adds up their values. */
// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t check_node(const glc_cf_node *node, size_t height, size_t least, double *sum) {
    CHECK(node->count >= least && node->count <= GLC_BRANCHING);
    uint64_t rows = 0;
    for (size_t e = 0; e < node->count; e++) {
        const glc_feature *entry = glc_feature_at(node->features, 1, e);
        const double own = entry->mean[0] * entry->mass.weight;
        CHECK(node->centers[e] == (float)entry->mean[0] && !node->children[e] == (height == 0));
        if (height > 0) {
            double below = 0;
            CHECK(check_node(node->children[e], height - 1, 5, &below) == entry->mass.rows);
            CHECK(fabs(below - own) <= 1e-9 * own);
        }
        rows += entry->mass.rows;
        *sum += own;
    }
    return rows;
}

/* Rows that double again and again would split off one entry at a time. */
static void tree_stays_sound(bool doubling) {
    enum { N = 5000 };
    glc_cf_tree tree = {.ctx = ctx, .d = 1};
    glc_feature *row = zeroed(1, glc_feature_bytes(1));
    double expected = 0;
    for (size_t i = 0; i < N; i++) {
        const float x = (float)(doubling && i >= 50 && i < 90 ? 1e3 * pow(2, (double)i - 50)
                                                              : 1 + 100 * any_unit());
        row->mass = (glc_mass){1, 1, 0};
        expected += row->mean[0] = x;
        CHECK_OK(ctx, glc_cf_tree_insert(&tree, row, &x, 1e-6));
    }
    double sum = 0;
    CHECK(tree.height == 2 && check_node(tree.root, tree.height, 2, &sum) == N);
    CHECK(fabs(sum - expected) <= 1e-9 * expected);
    glc_cf_tree_free(&tree);
    free(row);
}

static size_t count_subclusters(const glc_matrix *x, const double *weights, double threshold,
                                glc_scale scale) {
    glc_stream_options options = stream_options(GLC_STREAM_METHOD_BIRCH, 1, 0);
    options.threshold = threshold;
    glc_data_options data_options;
    glc_data_options_init(&data_options, sizeof data_options);
    data_options.scale = scale;
    glc_stream *stream = NULL;
    CHECK_OK(ctx, glc_stream_create(ctx, x->d, &data_options, &options, &stream));
    CHECK_OK(ctx, glc_stream_feed(stream, x, weights));
    glc_result *result = ask(ctx, stream, 0, true);
    const size_t count = result->k;
    glc_result_destroy(result);
    glc_stream_destroy(stream);
    return count;
}

/* Two rows 2 apart have radius 1; with weights 1 and 9, 0.6; and scaled to 0 and 1, 0.5. */
static void threshold_is_a_radius(double unit) {
    const double x[] = {0, 2 * unit};
    const double weights[] = {1, 9};
    CHECK(count_subclusters(COLUMN(x), NULL, 1.01 * unit, GLC_SCALE_NONE) == 1);
    CHECK(count_subclusters(COLUMN(x), NULL, 0.99 * unit, GLC_SCALE_NONE) == 2);
    CHECK(count_subclusters(COLUMN(x), weights, 0.61 * unit, GLC_SCALE_NONE) == 1);
    CHECK(count_subclusters(COLUMN(x), weights, 0.59 * unit, GLC_SCALE_NONE) == 2);
    CHECK(count_subclusters(COLUMN(x), NULL, 0.51, GLC_SCALE_MINMAX) == 1);
    CHECK(count_subclusters(COLUMN(x), NULL, 0.49, GLC_SCALE_MINMAX) == 2);
    const double twice[] = {0, unit, 0, unit};
    CHECK(count_subclusters(COLUMN(twice), NULL, 0, GLC_SCALE_NONE) == 2);
}

/* On noise, through several rebuilds, with a twin that goes on from a checkpoint each time. */
static void keeps_its_bound(size_t d, double threshold) {
    enum { STEP = 5000, STEPS = 4 };
    glc_stream_options options = stream_options(GLC_STREAM_METHOD_BIRCH, 3, 0);
    options.threshold = threshold;
    glc_stream *stream = stream_of(ctx, d, &options, NULL);
    float *x = zeroed(STEP * d, sizeof *x);
    const glc_matrix rows = {x, STEP, d, 0, GLC_FLOAT32};
    for (size_t step = 1; step <= STEPS; step++) {
        for (size_t i = 0; i < STEP * d; i++) x[i] = (float)any_unit();
        size_t size = 0;
        unsigned char *bytes = checkpoint(stream, &size);
        glc_stream *twin = NULL;
        CHECK_OK(ctx, glc_stream_load(ctx, bytes, size, &twin));
        CHECK_OK(ctx, glc_stream_feed(twin, &rows, NULL));
        clear_log();
        CHECK_OK(ctx, glc_stream_feed(stream, &rows, NULL));
        glc_result *found = ask(ctx, stream, 0, true);
        const char *warning = strstr(logged, "more than the 4096 subclusters");
        CHECK(!warning == (step > 1 || threshold == 0));
        CHECK(!warning || !strstr(warning + 1, "more than the 4096 subclusters"));
        CHECK(found->n == step * STEP && found->k >= BOUND / 2 && found->k <= BOUND);
        glc_result *twins = ask(ctx, twin, 0, true);
        CHECK(glc_result_hash(found) == glc_result_hash(twins) && found->inertia == twins->inertia);
        glc_result_destroy(found);
        glc_result_destroy(twins);
        glc_stream_destroy(twin);
        free(bytes);
    }
    glc_stream_destroy(stream);
    free(x);
}

/* The rows that are 1 apart set the next threshold, which would swallow all the others. */
static void rebuild_keeps_half(void) {
    static double x[BOUND + 1];
    for (size_t i = 0; i < COUNT(x); i++) x[i] = (double)i * (i < 1900 ? 1e-6 : 1);
    CHECK(count_subclusters(COLUMN(x), NULL, 0, GLC_SCALE_NONE) == BOUND / 2);
}

int main(void) {
    ctx = open_engine(GLC_ENGINE_CPU, 1);
    tree_stays_sound(false);
    tree_stays_sound(true);
    threshold_is_a_radius(1);
    threshold_is_a_radius(1e25);
    threshold_is_a_radius(1e-25);
    rebuild_keeps_half();
    keeps_its_bound(2, 0);
    keeps_its_bound(2, 1e-4);
    keeps_its_bound(40, 0);
    glc_context_destroy(ctx);
    return 0;
}
