/* What all methods compute, and STREAM, CluStream and the window in particular. */
#include "library/stream/support.h"

#include <math.h>

static glc_context *ctx;

static bool near(double found, double expected, double tolerance) {
    return fabs(found - expected) <= tolerance * fabs(expected);
}

static double batch_ssq(const glc_matrix *x, uint32_t k) {
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = k;
    options.restarts = 10;
    glc_result *result = fit(ctx, x, NULL, NULL, &options);
    const double inertia = result->inertia;
    glc_result_destroy(result);
    return inertia;
}

/* Also where the first row keeps the frame from shifting them, and with nothing but one summary. */
static void radii_far_from_the_origin(glc_stream_method method) {
    float x[2 * 401] = {0};
    for (size_t i = 1; i <= 400; i++) {
        x[2 * i] = i % 2 ? 30001 : 29999;
        x[2 * i + 1] = i / 2 % 2 ? 30001 : 29999;
    }
    for (uint32_t with_origin = 0; with_origin <= 1; with_origin++) {
        glc_stream_options options = stream_options(method, 1 + with_origin, 16);
        options.beta = 2 - with_origin;
        glc_stream *stream =
            stream_of(ctx, 2, &options,
                      &(glc_matrix){with_origin ? x : x + 2, 400 + with_origin, 2, 0, GLC_FLOAT32});
        glc_result *result = ask(ctx, stream, 0, false);
        const size_t far = result->centers[0] == 0;
        CHECK(result->sizes[far] == 400 && near(result->centers[2 * far], 30000, 1e-7));
        const glc_stream_details *details = result->details;
        CHECK(near(details->radii[far], sqrt(2), 1e-3));
        glc_result_destroy(result);
        glc_stream_destroy(stream);
    }
}

/* With one cluster nothing is approximate: the center is the mean, and the inertia the scatter. */
static void summaries_lose_no_moments(glc_stream_method method) {
    enum { N = 30011, D = 5 };
    float *x = mixture(ctx, N, D, 6, 7000);
    const glc_matrix all = {x, N, D, 0, GLC_FLOAT32};
    const glc_stream_options options = stream_options(method, 1, 20);
    glc_stream *stream = stream_of(ctx, D, &options, &all);
    glc_result *result = ask(ctx, stream, 0, false);
    CHECK(result->n == N && result->sizes[0] == N && !result->labels);
    CHECK(near(result->inertia, batch_ssq(&all, 1), 1e-6) &&
          near(ssq_of(&all, result), result->inertia, 1e-6));
    CHECK(glc_stream_save(stream, NULL, 0) < (method == GLC_STREAM_METHOD_BIRCH ? 300000 : 50000));
    glc_result_destroy(result);
    glc_stream_destroy(stream);
    free(x);
}

static void is_near_batch(glc_stream_method method) {
    enum { N = 60000, D = 6, K = 7 };
    float *x = mixture(ctx, N, D, K, 0);
    const glc_matrix all = {x, N, D, 0, GLC_FLOAT32};
    const glc_stream_options options = stream_options(method, K, 500);
    glc_stream *stream = stream_of(ctx, D, &options, &all);
    glc_result *result = ask(ctx, stream, 0, false);
    CHECK(ssq_of(&all, result) <= 1.01 * batch_ssq(&all, K));
    glc_result_destroy(result);
    glc_stream_destroy(stream);
    free(x);
}

/* Forty tight groups on a line: one k-means++ start often gives two centers to one group. */
static void swaps_mend_a_poor_start(void) {
    double x[400];
    for (size_t i = 0; i < COUNT(x); i++) x[i] = (double)(i % 40) * 10 + 4 * any_unit();
    for (uint64_t seed = 0; seed < 10; seed++) {
        glc_stream_options options = stream_options(GLC_STREAM_METHOD_CLUSTREAM, 40, 0);
        options.restarts = 1;
        options.seed = seed;
        glc_stream *stream = stream_of(ctx, 1, &options, COLUMN(x));
        glc_result *result = ask(ctx, stream, 0, false);
        for (size_t c = 0; c < result->k; c++) CHECK(result->sizes[c] == 10);
        glc_result_destroy(result);
        glc_stream_destroy(stream);
    }
}

static void follows_drift(glc_stream_method method, uint64_t block) {
    enum { EPOCH = 10000, EPOCHS = 8, D = 8, K = 5 };
    float *x = mixture(ctx, (size_t)EPOCH * EPOCHS, D, K, EPOCH);
    glc_stream_options options = stream_options(method, K, block);
    options.horizon = options.window = EPOCH;
    glc_stream *stream = stream_of(ctx, D, &options, NULL);
    for (size_t epoch = 0; epoch < EPOCHS; epoch++) {
        const glc_matrix recent = {x + epoch * EPOCH * D, EPOCH, D, 0, GLC_FLOAT32};
        CHECK_OK(ctx, glc_stream_feed(stream, &recent, NULL));
        glc_result *result =
            ask(ctx, stream, method == GLC_STREAM_METHOD_CLUSTREAM ? EPOCH : 0, false);
        CHECK(result->n <= EPOCH &&
              result->n >= (method == GLC_STREAM_METHOD_WINDOW ? EPOCH : EPOCH * 7 / 8));
        CHECK(ssq_of(&recent, result) <= 1.2 * batch_ssq(&recent, K));
        glc_result_destroy(result);
    }
    glc_stream_destroy(stream);
    free(x);
}

/* Every row up to the horizon's snapshot is taken out again exactly, through any merges. */
static void horizon_subtracts_the_past(void) {
    enum { N = 20480, D = 2 };
    float *x = mixture(ctx, N, D, 3, 1500);
    const glc_stream_options options = stream_options(GLC_STREAM_METHOD_CLUSTREAM, 1, 64);
    glc_stream *stream = stream_of(ctx, D, &options, &(glc_matrix){x, N, D, 0, GLC_FLOAT32});
    for (uint64_t horizon = 100; horizon < 2 * (uint64_t)N; horizon *= 3) {
        glc_result *result = ask(ctx, stream, horizon, false);
        CHECK(horizon < 256 ? result->n == 256 : result->n <= horizon);
        CHECK(horizon > N ? result->n == N : result->n + 256 >= horizon * 7 / 8);
        const glc_matrix recent = {x + (N - result->n) * D, result->n, D, 0, GLC_FLOAT32};
        CHECK(near(result->inertia, batch_ssq(&recent, 1), 1e-6) &&
              near(ssq_of(&recent, result), result->inertia, 1e-6));
        glc_result_destroy(result);
    }
    glc_stream_destroy(stream);
    free(x);
}

/* At any moment, and while micro-clusters are being deleted, the answer is of just the latest rows.
 */
static void short_horizon_loses_no_rows(uint64_t block) {
    enum { N = 12000, D = 2, HORIZON = 1000, STEP = 193 };
    float *x = mixture(ctx, N, D, 8, 700);
    glc_stream_options options = stream_options(GLC_STREAM_METHOD_CLUSTREAM, 1, block);
    options.beta = 40;
    options.horizon = HORIZON;
    glc_stream *stream = stream_of(ctx, D, &options, NULL);
    for (size_t end = STEP; end <= N; end += STEP) {
        CHECK_OK(ctx, glc_stream_feed(stream,
                                      &(glc_matrix){x + (end - STEP) * D, STEP, D, 0, GLC_FLOAT32},
                                      NULL));
        if (end < 5000) continue;
        glc_result *result = ask(ctx, stream, HORIZON, false);
        CHECK(result->n <= HORIZON && result->n >= HORIZON * 3 / 4);
        CHECK(near(
            result->inertia,
            batch_ssq(&(glc_matrix){x + (end - result->n) * D, result->n, D, 0, GLC_FLOAT32}, 1),
            1e-6));
        glc_result_destroy(result);
    }
    glc_stream_destroy(stream);
    free(x);
}

static void check_micro_clusters(const glc_matrix *x, uint64_t block, uint64_t horizon,
                                 const double (*expected)[2]) {
    glc_stream_options options = stream_options(GLC_STREAM_METHOD_CLUSTREAM, 1, block);
    options.beta = 3;
    options.horizon = horizon;
    glc_stream *stream = stream_of(ctx, 1, &options, x);
    glc_result *micro = ask(ctx, stream, 0, true);
    CHECK(micro->k == 3);
    for (size_t c = 0; c < 3; c++)
        CHECK(micro->centers[c] == expected[c][0] && (double)micro->sizes[c] == expected[c][1]);
    glc_result_destroy(micro);
    glc_stream_destroy(stream);
}

/* Three slots, and blocks of three. Expected are each slot's center and size. */
static void upkeep_by_hand(void) {
    /* 1000 merges the closest two and takes the freed slot; 1002 is labelled 100, and joins the
     * newborn instead; 8 is labelled 10, and follows it into the merger. */
    const double x[] = {0, 10, 100, 1000, 1002, 8};
    check_micro_clusters(COLUMN(x), 3, 0, (const double[][2]){{6, 3}, {1001, 2}, {100, 1}});
    check_micro_clusters(COLUMN(x), 1, 0, (const double[][2]){{6, 3}, {1001, 2}, {100, 1}});
    /* With a horizon of two rows, the micro-cluster at 0 is stale when 1000 comes, and goes. */
    check_micro_clusters(COLUMN(x), 3, 2, (const double[][2]){{1001, 2}, {9, 2}, {100, 1}});
    /* After 0 and 2 the radius is 1: 3 is at the boundary, and 3.5 beyond it. */
    const double edge[] = {0, 100, 120, 2, 3};
    const double beyond[] = {0, 100, 120, 2, 3.5};
    check_micro_clusters(COLUMN(edge), 1, 0,
                         (const double[][2]){{(float)(5.0 / 3), 3}, {100, 1}, {120, 1}});
    check_micro_clusters(COLUMN(beyond), 1, 0, (const double[][2]){{1, 2}, {110, 2}, {3.5, 1}});
}

/* Fitted from scratch, the clusters would often swap numbers. */
static void window_keeps_its_numbering(void) {
    glc_stream_options options = stream_options(GLC_STREAM_METHOD_WINDOW, 3, 30);
    options.window = 90;
    glc_stream *stream = stream_of(ctx, 1, &options, NULL);
    double first[3] = {0};
    for (int step = 0; step < 20; step++) {
        double x[90];
        for (size_t i = 0; i < COUNT(x); i++) x[i] = (double)(any_below(3) * 100) + step;
        CHECK_OK(ctx, glc_stream_feed(stream, COLUMN(x), NULL));
        glc_result *result = ask(ctx, stream, 0, false);
        for (size_t c = 0; c < 3; c++) {
            if (step == 0) first[c] = result->centers[c];
            CHECK(result->centers[c] == first[c] + step);
        }
        glc_result_destroy(result);
    }
    glc_stream_destroy(stream);
}

int main(void) {
    ctx = open_engine(GLC_ENGINE_CPU, 1);
    for (glc_stream_method method = GLC_STREAM_METHOD_STREAM; method <= GLC_STREAM_METHOD_BIRCH;
         method++)
        radii_far_from_the_origin(method);
    summaries_lose_no_moments(GLC_STREAM_METHOD_STREAM);
    summaries_lose_no_moments(GLC_STREAM_METHOD_CLUSTREAM);
    summaries_lose_no_moments(GLC_STREAM_METHOD_LOCAL_SEARCH);
    summaries_lose_no_moments(GLC_STREAM_METHOD_BIRCH);
    is_near_batch(GLC_STREAM_METHOD_STREAM);
    is_near_batch(GLC_STREAM_METHOD_LOCAL_SEARCH);
    is_near_batch(GLC_STREAM_METHOD_BIRCH);
    swaps_mend_a_poor_start();
    follows_drift(GLC_STREAM_METHOD_CLUSTREAM, 0);
    follows_drift(GLC_STREAM_METHOD_CLUSTREAM, 1);
    follows_drift(GLC_STREAM_METHOD_WINDOW, 0);
    horizon_subtracts_the_past();
    short_horizon_loses_no_rows(0);
    short_horizon_loses_no_rows(64);
    upkeep_by_hand();
    window_keeps_its_numbering();
    glc_context_destroy(ctx);
    return 0;
}
