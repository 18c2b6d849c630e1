/* Every strategy, in either layout, gives the sequential loop's labels and centers; and that loop
 * finds the highest cosine, as computed in double. */
#include "lab/papers/geduldig2014/device.h"
#include "library/gl/gl.h"
#include "library/support.h"

#include <math.h>

enum { N = 131, D = 72, K = 19, ITERATIONS = 3 };

static int32_t right_centers[K * D], right_labels[N];

static double cosine(const float *x, const int32_t *center) {
    double product = 0;
    double x2 = 0;
    double center2 = 0;
    for (size_t j = 0; j < D; j++) {
        product += (double)x[j] * center[j];
        x2 += (double)x[j] * x[j];
        center2 += (double)center[j] * center[j];
    }
    return center2 > 0 ? product / sqrt(x2 * center2) : -1;
}

static void iterate_on_host(const corpus *c) {
    int32_t quick_labels[N];
    corpus_assign(c, right_centers, N, right_labels);
    CHECK(corpus_assign_quickly(c, right_centers, quick_labels));
    CHECK(memcmp(quick_labels, right_labels, sizeof right_labels) == 0);
    for (size_t i = 0; i < N; i++) {
        const float *x = c->terms[ROW_MAJOR] + i * D;
        const double chosen = cosine(x, right_centers + (size_t)right_labels[i] * D);
        for (size_t k = 0; k < K; k++) CHECK(cosine(x, right_centers + k * D) <= chosen + 1e-6);
    }
    corpus_update(c, right_labels, right_centers);
}

/* The first cluster is empty, and must never win. */
static void start(const corpus *c, int32_t *centers) {
    corpus_start(c, centers);
    memset(centers, 0, D * sizeof *centers);
}

static void check_design(glc_context *ctx, const corpus *c, design plan) {
    int32_t centers[K * D];
    int32_t labels[N];
    phases seconds;
    start(c, centers);
    CHECK_OK(ctx, device_kmeans(ctx, c, plan, ITERATIONS, centers, labels, &seconds));
    CHECK(memcmp(labels, right_labels, sizeof labels) == 0);
    CHECK(memcmp(centers, right_centers, sizeof centers) == 0);
}

int main(void) {
    static corpus c = {.n = N, .d = D, .k = K};
    CHECK(corpus_generate(&c, 1));
    start(&c, right_centers);
    for (size_t i = 0; i < ITERATIONS; i++) iterate_on_host(&c);

    glc_context *ctx = open_engine(GLC_ENGINE_COMPUTE, 2);
    const size_t loop_steps[] = {ctx->gl->limits.loop_steps, 50}; /* whole loops, then cut ones */
    for (size_t i = 0; i < COUNT(loop_steps); i++) {
        ctx->gl->limits.loop_steps = loop_steps[i];
        for (layout l = ROW_MAJOR; l < LAYOUT_COUNT; l++)
            for (strategy s = ON_HOST; s <= PER_DIMENSION; s++)
                check_design(ctx, &c, (design){l, s});
    }
    glc_context_destroy(ctx);
    corpus_free(&c);
    return 0;
}
