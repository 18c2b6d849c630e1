/* k-means++ picks the same seeds with its shortcuts as without: the steps that a GPU queues, in
 * rounded sums, and the filter over an 8-bit copy of the rows.
 *
 * Usage: test_seeding RUNNER [SEEDS]. */
#include "library/core/distance/rule.h"
#include "library/engines/seeder.h"
#include "library/gl/gl.h"
#include "library/methods/start/start.h"
#include "library/scenes.h"
#include "library/support.h"

typedef struct shape {
    size_t n, d, k;
    glc_metric metric;
    bool weighted;
} shape;

/* Few, because each compiles its own shaders. The later ones run only with SEEDS. */
enum { BRIEF_SHAPES = 3 };
static const shape shapes[] = {
    {2500, 2, 19, GLC_METRIC_EUCLIDEAN, true},   {1300, 69, 19, GLC_METRIC_EUCLIDEAN, false},
    {1100, 67, 7, GLC_METRIC_COSINE, true},      {1100, 70, 12, GLC_METRIC_CHEBYSHEV, false},
    {2100, 9, 150, GLC_METRIC_MANHATTAN, false}, {300, 4096, 7, GLC_METRIC_EUCLIDEAN, false},
    {3000, 1, 60, GLC_METRIC_EUCLIDEAN, false},  {5000, 130, 30, GLC_METRIC_EUCLIDEAN, true},
};

static void scale_to_length_1(float *x, size_t d) {
    double square = 0;
    for (size_t j = 0; j < d; j++) square += (double)x[j] * x[j];
    for (size_t j = 0; j < d; j++)
        x[j] = square > 0 ? glc_working_float(x[j] / sqrt(square)) : (float)!j;
}

static glc_points *open_rows(glc_context *ctx, const glc_rows *rows) {
    glc_points *points = NULL;
    CHECK_OK(ctx, glc_points_open(ctx, glc_engine_choose(ctx, rows, 1), rows, &points));
    return points;
}

static glc_start pick(glc_context *ctx, const glc_rows *rows, size_t k, glc_random *random) {
    glc_points *points = open_rows(ctx, rows);
    glc_start start = {k, 0, zeroed(k * rows->d, sizeof(float))};
    CHECK_OK(ctx, glc_start_kmeanspp(points, random, &start));
    glc_points_close(points);
    return start;
}

static void check_picks(glc_context *plain, glc_context *runner, const glc_rows *rows, size_t k) {
    glc_random first = {any_bits()};
    glc_random second = first;
    const glc_start expected = pick(plain, rows, k, &first);
    const glc_start found = pick(runner, rows, k, &second);
    CHECK(found.count == expected.count && first.counter == second.counter);
    CHECK(memcmp(found.centers, expected.centers, k * rows->d * sizeof(float)) == 0);
    free(expected.centers);
    free(found.centers);
}

static void check_rows(glc_seeder *seeder) {
    const glc_rows *rows = seeder->points->rows;
    int32_t *nearest = zeroed(rows->n, sizeof *nearest);
    float *least = zeroed(rows->n, sizeof *least);
    CHECK_OK(seeder->points->ctx, glc_seeder_read(seeder, nearest, least));
    for (size_t i = 0; i < rows->n; i++) {
        CHECK((size_t)nearest[i] < seeder->seeds->count);
        for (int32_t c = 0; (size_t)c < seeder->seeds->count; c++) {
            const float dist2 =
                glc_row_distance(rows, i, seeder->seeds->centers + (size_t)c * rows->d);
            CHECK(c < nearest[i] ? dist2 > least[i] : dist2 >= least[i]);
            CHECK(c != nearest[i] || dist2 == least[i]);
        }
    }
    free(nearest);
    free(least);
}

/* Picks could hide a row that a shortcut lost, so this looks at every row. Where the engine takes
 * no step, a row is offered and taken. Returns how many steps the engine took. */
static size_t check_steps(glc_context *ctx, const glc_rows *rows, size_t k) {
    glc_points *points = open_rows(ctx, rows);
    glc_seeder *seeder = NULL;
    CHECK_OK(ctx, glc_seeder_create(points, GLC_SEED_POTENTIALS, k, &seeder));
    CHECK_OK(ctx, glc_seeder_add(seeder, glc_row(rows, 0)));
    size_t queued = 0;
    for (size_t before = 1; before < k; before = seeder->seeds->count) {
        CHECK_OK(ctx,
                 glc_seeder_advance(seeder, 2 + (size_t)log((double)k), (glc_random){any_bits()}));
        queued += seeder->seeds->count - before;
        if (seeder->seeds->count > before) continue;
        const float *offers = glc_row(rows, any_below(rows->n - GLC_MAX_CANDIDATES));
        const size_t count = 1 + any_below(ctx->gl ? 1 : GLC_MAX_CANDIDATES);
        glc_exact gains[GLC_MAX_CANDIDATES];
        CHECK_OK(ctx, glc_seeder_gains(seeder, offers, count, gains));
        CHECK_OK(ctx, glc_seeder_add(seeder, offers + any_below(count) * rows->d));
    }
    check_rows(seeder);
    glc_seeder_destroy(seeder);
    glc_points_close(points);
    return queued;
}

static void check_shape(glc_context *plain, glc_context *runner, const shape *p) {
    /* A chunk is then one segment. */
    if (runner->gl) runner->gl->limits.block_bytes = (GLC_MAX_SEGMENT_ROWS + 9) * (4 * p->d + 12);
    size_t queued = 0;
    for (scene_kind kind = 0; kind < SCENE_KINDS; kind++) {
        printf("n %zu, d %zu, k %zu, scene %d\n", p->n, p->d, p->k, kind);
        const scene s = make_scene(kind, p->n, p->d, p->k, p->weighted);
        for (size_t i = 0; i < s.n && p->metric == GLC_METRIC_COSINE; i++)
            scale_to_length_1(s.x + i * s.d, s.d);
        glc_rows rows = {s.x, s.weights, s.n, s.d, s.d, .metric = p->metric};
        CHECK(glc_find_range(plain, s.x, s.n, s.d, s.d, &rows.x_range));
        if (s.weights) CHECK(glc_find_range(plain, s.weights, s.n, 1, 1, &rows.weight_range));
        check_picks(plain, runner, &rows, p->k);
        queued += check_steps(runner, &rows, p->k);
        free_scene(&s);
    }
    CHECK(!runner->gl || queued > SCENE_KINDS * p->k / 4);
}

/* Whether the engine takes a step from a seed at the origin, with three rows on either side. */
static bool takes_step(glc_context *ctx, const float weights[7], glc_random random) {
    const float x[] = {0, 0, -1, 0, -1, 0, -1, 0, 1, 0, 1, 0, 1, 0};
    glc_rows rows = {x, weights, 7, 2, 2, .metric = GLC_METRIC_EUCLIDEAN};
    CHECK(glc_find_range(ctx, weights, 7, 1, 1, &rows.weight_range));
    glc_points *points = open_rows(ctx, &rows);
    glc_seeder *seeder = NULL;
    CHECK_OK(ctx, glc_seeder_create(points, GLC_SEED_POTENTIALS, 2, &seeder));
    CHECK_OK(ctx, glc_seeder_add(seeder, x));
    CHECK_OK(ctx, glc_seeder_advance(seeder, 4, random));
    const bool took = seeder->seeds->count > 1;
    glc_seeder_destroy(seeder);
    glc_points_close(points);
    return took;
}

/* Gains one ulp apart, and a draw on the very border of a row, are left to the exact sums. */
static void check_close_calls(glc_context *ctx) {
    size_t clear_steps = 0;
    for (int i = 0; i < 40; i++) {
        const glc_random random = {any_bits()};
        clear_steps += takes_step(ctx, (float[]){1, 1, 0, 0, 1.001F, 0, 0}, random);
        CHECK(!takes_step(ctx, (float[]){1, 1, 0, 0, 1 + FLT_EPSILON, 0, 0}, random));
        const uint64_t draw = glc_random_next(&(glc_random){random.counter});
        float weights[7] = {1};
        for (int part = 0; part < 3; part++) {
            const uint64_t mask = (uint64_t)0xFFFFFF << 24 * part;
            weights[1 + part] = (float)(draw & mask) * 0x1p-24F;
            weights[4 + part] = (float)(-draw & mask) * 0x1p-24F;
        }
        CHECK(!takes_step(ctx, weights, random));
    }
    CHECK(clear_steps > 0);
}

int main(int argc, char **argv) {
    CHECK(argc >= 2);
    glc_context_options options = logging_options(GLC_ENGINE_CPU, 1);
    options.prune = GLC_PRUNE_OFF;
    glc_context *plain = open_with(&options);
    glc_context *runner = open_runner(argv[1], 2);
    runner->skips_rechecks = true; /* they would only find the same faults first */
    const uint64_t seeds = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        seed_numbers(seed);
        if (runner->gl) check_close_calls(runner);
        for (size_t i = 0; i < (argc > 2 ? COUNT(shapes) : BRIEF_SHAPES); i++)
            check_shape(plain, runner, &shapes[i]);
    }
    glc_context_destroy(runner);
    glc_context_destroy(plain);
    return 0;
}
