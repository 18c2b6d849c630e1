/* The serial join gives the paper's worked example and the results of the definition. The paper's
 * shader and the library give the serial join's. */
#include "lab/papers/jiang2014/device.h"
#include "lab/papers/jiang2014/library.h"
#include "lab/papers/jiang2014/serial.h"
#include "library/support.h"

static bool same(answer a, answer b) {
    return a.count == b.count && a.digest == b.digest;
}

/* Figure 4: R receives a = 4, which meets the second tuple of S and the first of T. */
static void check_worked_example(void) {
    const streams in = {
        .window = 3,
        .arrivals = 1,
        .a = (int32_t[]){0, 0, 0, 4},
        .d = (int32_t[]){3, 4, 7},
        .e = (int32_t[]){9, 8, 12},
        .f = (int32_t[]){8, 9, 12},
        .p = {(double[]){1, 1, 1, 0.9}, (double[]){1, 0.8, 1}, (double[]){0.9, 1, 1}}};
    answer right = {0, 0};
    answer_add(&right, 3, 1, 0, 0.9 * 0.8 * 0.9);
    CHECK(same(serial_join(&in, 1), right));
}

/* Tuple i of stream s comes at time 3 i + s. Three meet if the last finds the others in windows. */
static bool meet(const streams *in, size_t r, size_t s, size_t t) {
    const size_t times[] = {3 * r, 3 * s + 1, 3 * t + 2};
    size_t first = SIZE_MAX;
    size_t last = 0;
    for (size_t i = 0; i < COUNT(times); i++) {
        if (times[i] < first) first = times[i];
        if (times[i] > last) last = times[i];
    }
    const size_t filled = 3 * in->window;
    return last >= filled && last < filled + in->arrivals && last - first < filled;
}

static answer by_definition(const streams *in) {
    const size_t n = streams_length(in);
    answer sum = {0, 0};
    for (size_t r = 0; r < n; r++)
        for (size_t s = 0; s < n; s++)
            for (size_t t = 0; t < n; t++)
                if (in->a[r] == in->d[s] && in->e[s] == in->f[t] && meet(in, r, s, t))
                    answer_add(&sum, r, s, t, in->p[0][r] * in->p[1][s] * in->p[2][t]);
    return sum;
}

static void check_all(glc_context *ctx, size_t window, size_t arrivals, uint32_t values) {
    streams in = {.window = window, .arrivals = arrivals};
    CHECK(streams_generate(&in, values, 1));
    const answer right = by_definition(&in);
    CHECK(right.count > 0);
    CHECK(same(serial_join(&in, arrivals), right));

    answer got;
    phases parts;
    CHECK_OK(ctx, device_join(ctx, &in, arrivals, &got, &parts));
    CHECK(same(got, right));
    double seconds = 0;
    CHECK_OK(ctx, library_join(ctx, &in, &got, &seconds));
    CHECK(same(got, right));
    streams_free(&in);
}

int main(void) {
    check_worked_example();
    glc_context *ctx = open_engine(GLC_ENGINE_COMPUTE, 2);
    check_all(ctx, 1, 40, 2);
    check_all(ctx, 7, 101, 4);
    check_all(ctx, 20, 9, 1); /* every combination matches */
    glc_context_destroy(ctx);
    return 0;
}
