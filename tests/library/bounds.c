/* Shortcuts filter, the rule decides: no bound and no dot product may change a label or a seed.
 *
 * Usage: test_bounds RUNNER [SEEDS]. A seeded script of engine calls runs on each scene, and every
 * assignment is compared with a plain loop over the rule. A rehearsal without shortcuts tells where
 * the centers will go. Rows without weight, which cannot change that, then wait on the borders
 * that are to come, where a bound that is one ulp too bold gives a wrong label. */
#include "library/core/distance/rule.h"
#include "library/engines/seeder.h"
#include "library/methods/kmeans/relocate.h"
#include "library/scenes.h"
#include "library/support.h"

#include <inttypes.h>

typedef struct shape {
    size_t n, d, k;
    size_t steps;
    size_t scenes; /* for each seed; the kinds take turns */
    bool weighted;
} shape;

/* Few shapes, because each compiles its own shaders. */
static const shape shapes[] = {
    {1500, 1, 6, 60, SCENE_KINDS, true},
    {70, 3, 1, 4, SCENE_KINDS, false},
    {2100, 2, 17, 30, SCENE_KINDS, false},
    {1100, 8, 32, 16, SCENE_KINDS, true},
    {600, 29, 9, 12, SCENE_KINDS, true},
    {800, 5, 257, 8, 4, true},
    {1700, 3, 1030, 5, 2, true},
    {500, 16, 150, 8, 6, true}, /* groups of several tiles */
    {300, 64, 33, 8, 4, false},
    {260, 65, 20, 8, 6, true},
    {330, 128, 70, 6, 3, true},
    {200, 129, 7, 8, 6, false},
    {130, 300, 12, 6, 6, true},
};

/* The walker is the nearest neighbor; is left out of the neighbors; is far from the longest steps.
 */
static const pursuit pursuits[] = {{0, 0, 0, 0}, {5, 190, 1, 1}, {20, 150, 6, PURSUIT_STEPS}};

static glc_points *open_scene(glc_context *ctx, const scene *s, glc_rows *rows) {
    *rows = (glc_rows){.x = s->x, .weights = s->weights, .n = s->n, .d = s->d, .stride = s->d};
    CHECK(glc_find_range(ctx, s->x, s->n, s->d, s->d, &rows->x_range));
    if (s->weights) CHECK(glc_find_range(ctx, s->weights, s->n, 1, 1, &rows->weight_range));
    glc_points *points = NULL;
    CHECK_OK(ctx, glc_points_open(ctx, glc_engine_choose(ctx, rows, s->k), rows, &points));
    return points;
}

static int32_t rule_label(const scene *s, size_t i, const float *centers) {
    int32_t label = 0;
    float least = INFINITY;
    for (size_t c = 0; c < s->k; c++) {
        const float dist2 = glc_dist2(s->x + i * s->d, centers + c * s->d, s->d);
        if (dist2 >= least) continue;
        least = dist2;
        label = (int32_t)c;
    }
    return label;
}

typedef struct run {
    const scene *scene;
    glc_context *ctx;
    const glc_fit_ops *ops;
    glc_fit *fit;
    float *centers;
    int32_t *labels, *before;
} run;

static void check_labels(const run *r, size_t step, uint64_t moved) {
    uint64_t changed = 0;
    for (size_t i = 0; i < r->scene->n; i++) {
        const int32_t expected = rule_label(r->scene, i, r->centers);
        if (r->labels[i] != expected)
            printf("step %zu, row %zu: label %d, and %d before; the rule gives %d\n", step, i,
                   r->labels[i], r->before[i], expected);
        CHECK(r->labels[i] == expected);
        changed += expected != r->before[i];
    }
    CHECK(moved == changed);
}

static void check_inertia(const run *r) {
    const scene *s = r->scene;
    glc_exact inertia;
    CHECK_OK(r->ctx, r->ops->measure(r->fit, &inertia, NULL));
    for (size_t i = 0; i < s->n; i++) {
        const float *center = r->centers + (size_t)r->labels[i] * s->d;
        const double dist2 = glc_dist2(s->x + i * s->d, center, s->d);
        glc_exact_add_double(&inertia, -dist2 * (s->weights ? s->weights[i] : 1));
    }
    CHECK(glc_exact_is_zero(&inertia));
}

/* Gives about one row in `rarity` any label, or none. */
static void scramble(const run *r, size_t rarity) {
    for (size_t i = 0; i < r->scene->n; i++)
        if (any_below(rarity) == 0) r->labels[i] = (int32_t)any_below(r->scene->k + 1) - 1;
    CHECK_OK(r->ctx, r->ops->set_labels(r->fit, r->labels));
}

static void update(const run *r) {
    bool changed = false;
    CHECK_OK(r->ctx, r->ops->update(r->fit, &changed));
}

/* Mostly Lloyd's update, so that bounds grow old; sometimes anything else the interface allows. */
static void act(const run *r, glc_assignment assignment) {
    if (any_below(3) == 0 && assignment.empty > 0)
        CHECK_OK(r->ctx, glc_relocate_empty_clusters(r->fit, &assignment.moved));
    CHECK_OK(r->ctx, r->ops->read_labels(r->fit, r->labels));
    const size_t choice = any_below(32);
    if (choice == 0) return;
    if (choice == 1) scramble(r, 1);
    if (choice == 2) scramble(r, 100);
    update(r);
    if (choice == 3 || choice == 4) scramble(r, 30);
    if (choice == 4 || choice == 5) update(r);
}

static run begin_run(glc_points *points, const scene *s) {
    run r = {.scene = s, .ctx = points->ctx, .ops = points->engine->fit};
    r.centers = zeroed(s->k * s->d, sizeof *r.centers);
    r.labels = zeroed(s->n, sizeof *r.labels);
    r.before = memset(zeroed(s->n, sizeof *r.before), -1, s->n * sizeof *r.before);
    CHECK_OK(r.ctx, r.ops->create(points, s->start, s->k, &r.fit));
    return r;
}

static void end_run(const run *r) {
    glc_points *points = r->fit->points;
    r->ops->destroy(r->fit);
    glc_points_close(points);
    free(r->centers);
    free(r->labels);
    free(r->before);
}

/* The rehearsal writes each step's centers to `course`, and the performance must follow it. */
static void play(glc_context *ctx, const scene *s, uint64_t script, size_t steps, float *course,
                 bool rehearsal) {
    glc_rows rows;
    const run r = begin_run(open_scene(ctx, s, &rows), s);
    const size_t values = s->k * s->d;
    seed_numbers(script);
    for (size_t step = 0; step < steps; step++) {
        glc_assignment assignment;
        CHECK_OK(ctx, r.ops->assign(r.fit, &assignment));
        CHECK_OK(ctx, r.ops->read_centers(r.fit, rehearsal ? course + step * values : r.centers));
        CHECK_OK(ctx, r.ops->read_labels(r.fit, r.labels));
        if (!rehearsal) {
            CHECK(memcmp(r.centers, course + step * values, values * sizeof *course) == 0);
            check_labels(&r, step, assignment.moved);
            if (step % 4 == 3) check_inertia(&r);
        }
        act(&r, assignment);
        CHECK_OK(ctx, r.ops->read_labels(r.fit, r.before));
    }
    end_run(&r);
}

static void check_pursuit(glc_context *ctx, pursuit plan) {
    printf("pursuit past a crowd of %zu, with %zu decoys\n", plan.crowd, plan.decoys);
    const scene s = make_pursuit(plan);
    glc_rows rows;
    const run r = begin_run(open_scene(ctx, &s, &rows), &s);
    for (size_t step = 0; step < PURSUIT_STEPS; step++) {
        glc_assignment assignment;
        CHECK_OK(ctx, r.ops->assign(r.fit, &assignment));
        CHECK_OK(ctx, r.ops->read_centers(r.fit, r.centers));
        CHECK_OK(ctx, r.ops->read_labels(r.fit, r.labels));
        check_labels(&r, step, assignment.moved);
        memcpy(r.before, r.labels, s.n * sizeof *r.labels);
        steer_pursuit(step + 1, r.before);
        CHECK_OK(ctx, r.ops->set_labels(r.fit, r.before));
        update(&r);
    }
    CHECK(r.labels[s.n - 1] == PURSUIT_WALKER);
    end_run(&r);
    free_scene(&s);
}

/* A mean of zero is +0 on every engine, even when that is all that an update changes. */
static void check_negative_zero(glc_context *ctx) {
    float zero = -0.0F;
    const scene s = {.n = 1, .d = 1, .k = 1, .x = &zero, .start = &zero};
    glc_rows rows;
    const run r = begin_run(open_scene(ctx, &s, &rows), &s);
    CHECK_OK(ctx, r.ops->set_labels(r.fit, r.labels));
    update(&r);
    CHECK_OK(ctx, r.ops->read_centers(r.fit, r.centers));
    CHECK(!signbit(r.centers[0]));
    end_run(&r);
}

static void check_steps(glc_context *plain, glc_context *runner, const scene *s, size_t steps) {
    const uint64_t script = any_bits();
    float *course = zeroed(steps * s->k * s->d, sizeof *course);
    play(plain, s, script, steps, course, true);
    for (size_t i = 0; s->weights && i < s->n; i++)
        if (s->weights[i] == 0)
            move_to_border(s->x + i * s->d, course + any_below(steps) * s->k * s->d, s->k, s->d);
    play(runner, s, script, steps, course, false);
    free(course);
}

static void check_potentials(glc_seeder *seeder, const scene *s, const float *least) {
    for (size_t segment = 0; segment < seeder->segments; segment++) {
        float dist2[GLC_MAX_SEGMENT_ROWS];
        CHECK_OK(seeder->points->ctx,
                 seeder->points->engine->seeder->read_segment(seeder, segment, dist2));
        glc_exact rest = seeder->potentials[segment];
        const size_t first = segment * seeder->segment_rows;
        for (size_t i = first; i < glc_min(s->n, first + seeder->segment_rows); i++) {
            CHECK(dist2[i - first] == least[i]);
            glc_exact_add_double(&rest, -glc_weight(seeder->points->rows, i) * least[i]);
        }
        CHECK(glc_exact_is_zero(&rest));
    }
}

static void check_gain(const glc_rows *rows, const float *least, const float *candidate,
                       glc_exact gain) {
    for (size_t i = 0; i < rows->n; i++) {
        const float dist2 = glc_dist2(glc_row(rows, i), candidate, rows->d);
        if (dist2 >= least[i]) continue;
        glc_exact_add_double(&gain, glc_weight(rows, i) * dist2);
        glc_exact_add_double(&gain, -glc_weight(rows, i) * least[i]);
    }
    CHECK(glc_exact_is_zero(&gain));
}

/* Offers the start's centers in turn, one or two at a time, and mostly takes one that was offered.
 * Every third row waits on a border that some step will draw. */
static void check_seeder(glc_context *ctx, const scene *s) {
    const size_t steps = glc_min(s->k, 12);
    for (size_t i = 2; i < s->n; i += 3)
        move_to_border(s->x + i * s->d, s->start, 1 + any_below(steps), s->d);
    glc_rows rows;
    glc_points *points = open_scene(ctx, s, &rows);
    glc_seeder *seeder = NULL;
    CHECK_OK(ctx, glc_seeder_create(points, GLC_SEED_POTENTIALS, steps, &seeder));
    float *least = zeroed(s->n, sizeof *least);
    for (size_t step = 0; step < steps; step++) {
        const float *center = s->start + step * s->d;
        const size_t count = step > 0 ? glc_min(any_below(3), s->k - step) : 0;
        glc_exact gains[2];
        if (count > 0) CHECK_OK(ctx, glc_seeder_gains(seeder, center, count, gains));
        for (size_t c = 0; c < count; c++) check_gain(&rows, least, center + c * s->d, gains[c]);
        CHECK_OK(ctx, glc_seeder_add(seeder, center));
        for (size_t i = 0; i < s->n; i++)
            least[i] = fminf(step ? least[i] : INFINITY, glc_dist2(s->x + i * s->d, center, s->d));
        check_potentials(seeder, s, least);
    }
    int32_t *nearest = zeroed(s->n, sizeof *nearest);
    glc_exact gain;
    CHECK_OK(ctx, glc_seeder_gains(seeder, s->x, 1, &gain)); /* which must change no label */
    CHECK_OK(ctx, glc_seeder_read(seeder, nearest, NULL));
    for (size_t i = 0; i < s->n; i++) {
        size_t first = 0;
        while (glc_dist2(s->x + i * s->d, s->start + first * s->d, s->d) != least[i]) first++;
        CHECK((size_t)nearest[i] == first);
    }
    free(nearest);
    free(least);
    glc_seeder_destroy(seeder);
    glc_points_close(points);
}

/* Whole fits, which may queue their iterations. Large k would seed for too long. */
static uint64_t check_fit(glc_context *plain, glc_context *runner, const scene *s, size_t steps) {
    const glc_matrix x = {s->x, s->n, s->d, 0, GLC_FLOAT32};
    const glc_matrix start = {s->start, s->k, s->d, 0, GLC_FLOAT32};
    double *weights = s->weights ? zeroed(s->n, sizeof *weights) : NULL;
    for (size_t i = 0; weights && i < s->n; i++) weights[i] = s->weights[i];
    glc_data_options data_options;
    glc_data_options_init(&data_options, sizeof data_options);
    data_options.unit = 1; /* the engines meet the values as they are */
    glc_kmeans_options options = until_stable((uint32_t)s->k);
    options.init = s->k < 100 && any_below(2) ? GLC_INIT_KMEANSPP : GLC_INIT_GIVEN;
    options.start = options.init == GLC_INIT_GIVEN ? &start : NULL;
    options.seed = any_bits();
    options.max_iter = (uint32_t)steps;
    options.empty = any_below(2) ? GLC_EMPTY_RELOCATE : GLC_EMPTY_KEEP;
    glc_result *expected = fit(plain, &x, weights, &data_options, &options);
    glc_result *found = fit(runner, &x, weights, &data_options, &options);
    CHECK(same_bits(found, expected));
    const uint64_t hash = glc_result_hash(found);
    glc_result_destroy(expected);
    glc_result_destroy(found);
    free(weights);
    return hash;
}

/* Even a brief run takes the groups' bounds along a line, where they are tight, and among
 * mixed scales, where a row has more challengers than are measured. */
static void check_groups(glc_context *plain, glc_context *runner) {
    static const shape grouped[] = {{500, 16, 150, 12, 1, true}, {330, 128, 70, 12, 1, true}};
    static const scene_kind kinds[] = {SCENE_LINE, SCENE_TWINS, SCENE_MIXED_CLUSTERS};
    for (const shape *p = grouped; p < grouped + COUNT(grouped); p++)
        for (size_t i = 0; i < COUNT(kinds); i++) {
            printf("groups: n %zu, d %zu, k %zu, scene %d\n", p->n, p->d, p->k, kinds[i]);
            seed_numbers(i);
            const scene s = make_scene(kinds[i], p->n, p->d, p->k, p->weighted);
            check_steps(plain, runner, &s, p->steps);
            free_scene(&s);
        }
}

int main(int argc, char **argv) {
    CHECK(argc >= 2);
    glc_context_options options = logging_options(GLC_ENGINE_CPU, 1);
    options.prune = GLC_PRUNE_OFF;
    glc_context *plain = open_with(&options);
    glc_context *runner = open_runner(argv[1], 2);
    const uint64_t seeds = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    /* Compiling shaders takes most of the time, so without SEEDS they meet fewer cases. */
    const bool brief = argc == 2 && runner->options.engine != GLC_ENGINE_CPU;
    const size_t most_scenes = brief ? 2 : SCENE_KINDS;
    for (size_t i = 0; i < COUNT(pursuits); i++) check_pursuit(runner, pursuits[i]);
    check_negative_zero(runner);
    check_groups(plain, runner);
    size_t turn = 0;
    uint64_t hash = 0;
    for (uint64_t seed = 0; seed < seeds; seed++, turn++)
        for (size_t at = 0; at < COUNT(shapes); at++) {
            if (brief && !takes_shape(runner, argv[1], at)) continue;
            for (size_t i = 0; i < glc_min(shapes[at].scenes, most_scenes); i++, turn++) {
                const shape *p = &shapes[at];
                const scene_kind kind = (scene_kind)(turn % SCENE_KINDS);
                printf("n %zu, d %zu, k %zu, scene %d, seed %d\n", p->n, p->d, p->k, kind,
                       (int)seed);
                seed_numbers(turn);
                const scene s = make_scene(kind, p->n, p->d, p->k, p->weighted);
                check_steps(plain, runner, &s, p->steps);
                hash = 3 * hash + check_fit(plain, runner, &s, p->steps);
                check_seeder(runner, &s);
                free_scene(&s);
            }
        }
    printf("hash %016" PRIx64 "\n", hash); /* for comparing machines */
    glc_context_destroy(runner);
    glc_context_destroy(plain);
    return 0;
}
