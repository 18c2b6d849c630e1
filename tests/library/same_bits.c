/* The promise: every engine, instruction set, thread count and device limit gives the same bits.
 *
 * Usage: test_same_bits RUNNER [SEEDS]. Seeded awkward cases run on the scalar kernels with one
 * thread, where they are judged in double precision, and on the runner, which must agree exactly.
 */
#include "library/core/context.h"
#include "library/reference.h"
#include "library/support.h"

#include <math.h>

typedef enum kind {
    BLOBS,
    LATTICE,
    DUPLICATES,
    CONSTANT_COLUMNS,
    WHOLE_RANGE,
    TWO_SCALES,
    NEAR_TIES,
    KINDS
} kind;

typedef struct shape {
    size_t n, d;
    uint32_t k;
    kind kind;
    glc_init init; /* GLC_INIT_GIVEN: far outside the data */
    bool weighted;
} shape;

static const shape shapes[] = {
    {1, 1, 1, BLOBS, GLC_INIT_KMEANSPP, false},
    {1, 5, 1, WHOLE_RANGE, GLC_INIT_GIVEN, false},
    {3001, 1, 7, LATTICE, GLC_INIT_KMEANSPP, false},
    {2500, 1, 256, WHOLE_RANGE, GLC_INIT_RANDOM, false},
    {4099, 2, 128, LATTICE, GLC_INIT_FIRST, false},
    {1500, 2, 129, TWO_SCALES, GLC_INIT_KMEANSPP, false},
    {2000, 2, 1000, BLOBS, GLC_INIT_RANDOM, false},
    {2100, 3, 257, NEAR_TIES, GLC_INIT_FIRST, false},
    {2049, 3, 12, WHOLE_RANGE, GLC_INIT_KMEANSPP, true},
    {700, 4, 40, DUPLICATES, GLC_INIT_KMEANSPP, false},
    {1300, 4, 9, BLOBS, GLC_INIT_GIVEN, true},
    {1025, 5, 511, CONSTANT_COLUMNS, GLC_INIT_FIRST, false},
    {900, 5, 30, DUPLICATES, GLC_INIT_GIVEN, false},
    {40000, 8, 5, BLOBS, GLC_INIT_KMEANSPP, false},
    {1100, 34, 23, NEAR_TIES, GLC_INIT_RANDOM, true},
    {300, 64, 70, LATTICE, GLC_INIT_FIRST, false},
    {333, 129, 6, WHOLE_RANGE, GLC_INIT_KMEANSPP, true},
    {400, 129, 130, LATTICE, GLC_INIT_GIVEN, false},
};

/* Past any texture unit count, and llvmpipe's cap on loops. It is slow, so it runs once. */
static const shape widest_shape = {20, 30000, 3, BLOBS, GLC_INIT_KMEANSPP, false};

static float any_in_range(void) {
    const double value = ldexp(1 + any_unit(), (int)any_below(91) - 40);
    return (float)(any_below(2) ? value : -value);
}

static float make_value(const shape *s, const float *x, size_t i, size_t j) {
    switch (s->kind) {
    case LATTICE: return (float)any_below(s->d < 3 ? 25 : 3) - 1;
    case DUPLICATES: return i < 17 ? (float)any_unit() : x[(i * i) % 17 * s->d + j];
    case CONSTANT_COLUMNS: return j % 2 ? (float)any_unit() : (float)j * 1000.1F;
    case WHOLE_RANGE: return any_below(8) ? any_in_range() : 0;
    case TWO_SCALES: return (float)ldexp(1 + any_unit(), i % 50 ? -38 : 50);
    case NEAR_TIES: return (float)any_below(4) + 1 + (float)any_below(3) * 0x1p-22F;
    default: return (float)((double)((i % 5 * (j + 1)) % 7) - 3 + 2 * any_unit());
    }
}

static double make_weight(const shape *s, size_t i) {
    if (i > 0 && any_below(5) == 0) return 0;
    return s->kind == WHOLE_RANGE ? ldexp((float)(1 + any_unit()), (int)any_below(59) - 40)
                                  : (float)(0.1 + any_unit());
}

typedef struct problem {
    float *x, *start;
    double *weights;
    glc_matrix matrix, start_matrix;
    glc_data_options data_options;
    glc_kmeans_options options;
} problem;

static void make_problem(const shape *s, problem *p) {
    p->x = zeroed(s->n * s->d, sizeof *p->x);
    for (size_t i = 0; i < s->n * s->d; i++) p->x[i] = make_value(s, p->x, i / s->d, i % s->d);
    p->weights = s->weighted ? zeroed(s->n, sizeof *p->weights) : NULL;
    for (size_t i = 0; p->weights && i < s->n; i++) p->weights[i] = make_weight(s, i);
    p->start = zeroed(s->k * s->d, sizeof *p->start);
    for (size_t i = 0; i < s->k * s->d; i++)
        p->start[i] = (float)ldexp(1 + any_unit(), 10 + (int)(i / s->d % 41));
    p->matrix = (glc_matrix){p->x, s->n, s->d, 0, GLC_FLOAT32};
    p->start_matrix = (glc_matrix){p->start, s->k, s->d, 0, GLC_FLOAT32};

    glc_data_options_init(&p->data_options, sizeof p->data_options);
    p->data_options.unit = 1; /* the engines meet the whole range, not a framed part of it */
    p->options = until_stable(s->k);
    p->options.init = s->init;
    p->options.start = s->init == GLC_INIT_GIVEN ? &p->start_matrix : NULL;
    p->options.seed = any_bits();
    p->options.max_iter = s->k > 100 || s->d > 1000 ? 3 : 15;
    p->options.restarts = s->k < 10 && s->n < 5000 && s->d < 1000 ? 2 : 1;
    p->options.tol = any_below(3) ? 0 : 1e-3;
    p->options.empty = any_below(4) ? GLC_EMPTY_RELOCATE : GLC_EMPTY_KEEP;
}

static glc_update update; /* the runner's */

static void run_case(glc_context *scalar, glc_context *runner, const shape *s, uint64_t seed) {
    printf("n %zu, d %zu, k %u, kind %d, init %d, weighted %d, seed %d\n", s->n, s->d, s->k,
           s->kind, s->init, s->weighted, (int)seed);
    seed_numbers(seed * 1000003 + s->n + s->k);
    problem p;
    make_problem(s, &p);
    glc_result *expected = fit(scalar, &p.matrix, p.weights, &p.data_options, &p.options);
    check_labels_and_inertia(p.x, p.weights, expected);
    if (expected->converged && p.options.tol == 0)
        check_centers_are_means(p.x, p.weights, expected);
    p.options.update = update;
    glc_result *found = fit(runner, &p.matrix, p.weights, &p.data_options, &p.options);
    CHECK(same_bits(found, expected));
    glc_result_destroy(expected);
    glc_result_destroy(found);
    free(p.x);
    free(p.start);
    free(p.weights);
}

int main(int argc, char **argv) {
    CHECK(argc >= 2);
    glc_context *scalar = open_runner("scalar", 1);
    glc_context *runner = open_runner(argv[1], strcmp(argv[1], "avx2") == 0 ? 5 : 3);
    if (strstr(argv[1], "-textures")) update = GLC_UPDATE_GPU;
    /* On a GPU, other values would compile other shaders. */
    const uint64_t usual_seeds = runner->gl ? 1 : 2;
    const uint64_t seeds = argc > 2 ? strtoull(argv[2], NULL, 10) : usual_seeds;
    for (uint64_t seed = 0; seed < seeds; seed++)
        for (size_t i = 0; i < COUNT(shapes); i++) {
            if (argc == 2 && !takes_shape(runner, argv[1], i)) continue;
            shape s = shapes[i];
            if (seed > 0) s.kind = (kind)((s.kind + seed) % KINDS);
            run_case(scalar, runner, &s, seed);
        }
    if (!strstr(argv[1], "-small")) run_case(scalar, runner, &widest_shape, 0);
    glc_context_destroy(runner);
    glc_context_destroy(scalar);
    return 0;
}
