/* The compute engine's joiner alone, on random plans and keys, against nested loops. It reaches
 * what queries seldom make: the greatest key, long programs, cut windows and remade keys. */
#include "library/methods/join/joiner.h"
#include "library/support.h"

enum { STREAMS = 4, ATTRIBUTES = 3, BATCH = 24, LOADS = 5, MOST_WINDOW = 1100, ROOM = 3000 };
enum { LENGTH = MOST_WINDOW + LOADS * BATCH };

static uint32_t history[STREAMS][ATTRIBUTES][LENGTH];
static const uint32_t *attributes[STREAMS][ATTRIBUTES];
static glc_join_keys streams[STREAMS];
static uint32_t expected[ROOM * GLC_MAX_JOIN_WAYS];
static uint64_t expected_count;

static uint32_t below(size_t n) {
    return (uint32_t)any_below(n);
}

static void draw_keys(uint32_t stream) {
    static const uint32_t keys[] = {GLC_JOIN_NO_KEY, 1, 2, 3, 1U << 31, UINT32_MAX - 1, UINT32_MAX};
    for (size_t attribute = 0; attribute < ATTRIBUTES; attribute++)
        for (size_t i = 0; i < LENGTH; i++)
            history[stream][attribute][i] = keys[below(COUNT(keys))];
}

static uint32_t any_target(uint32_t test, uint32_t end) {
    return below(end - test + 2) == 0 ? GLC_JOIN_REJECT : test + 1 + below(end - test);
}

static void draw_plan(glc_join_plan *plan, uint32_t ways, uint32_t window) {
    *plan = (glc_join_plan){.ways = ways, .window = window};
    const uint32_t first_stream = below(STREAMS);
    for (uint32_t step = 0; step < ways; step++) {
        const uint32_t first = plan->test_count;
        const uint32_t end = plan->test_count += below(below(10) ? 3 : 12);
        plan->steps[step] = (glc_join_step){(first_stream + step) % STREAMS, first, end};
        for (uint32_t t = first; t < end; t++) {
            const uint32_t left = below(4) ? step : below(step + 1);
            plan->tests[t] = (glc_join_test){{left, below(ATTRIBUTES)},
                                             {below(left + 1), below(ATTRIBUTES)},
                                             1 + below(7),
                                             any_target(t, end),
                                             any_target(t, end)};
        }
    }
}

static bool passes(const glc_join_plan *plan, uint32_t step, const uint32_t *chosen) {
    uint32_t t = plan->steps[step].first_test;
    while (t < plan->steps[step].end_test) {
        const glc_join_test *test = &plan->tests[t];
        const glc_join_operand a = test->left;
        const glc_join_operand b = test->right;
        t = glc_join_holds(test->accepts,
                           attributes[plan->steps[a.step].stream][a.attribute][chosen[a.step]],
                           attributes[plan->steps[b.step].stream][b.attribute][chosen[b.step]])
                ? test->if_true
                : test->if_false;
    }
    return t != GLC_JOIN_REJECT;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each step */
static void loop(const glc_join_task *task, uint32_t step, uint32_t *chosen) {
    if (step == task->plan->ways || step == GLC_MAX_JOIN_WAYS) {
        if (expected_count < ROOM)
            memcpy(expected + expected_count * step, chosen, step * sizeof *chosen);
        expected_count++;
        return;
    }
    const glc_join_span span = step ? glc_join_window(task, step, chosen[0] - task->first)
                                    : (glc_join_span){task->first, task->first + task->count};
    for (chosen[step] = span.begin; chosen[step] < span.end; chosen[step]++)
        if (passes(task->plan, step, chosen)) loop(task, step + 1, chosen);
}

/* The first load brings whole windows. Later a stream's keys are sometimes all made anew. */
static void advance(uint32_t window, bool first_load) {
    for (uint32_t s = 0; s < STREAMS; s++) {
        glc_join_keys *keys = &streams[s];
        if (first_load) *keys = (glc_join_keys){attributes[s], 0, window - below(3), 0};
        const bool anew = first_load || below(6) == 0;
        if (anew) draw_keys(s);
        const uint32_t kept = keys->count < window ? keys->count : window;
        keys->origin += keys->count - kept;
        keys->count = kept + 1 + below(BATCH);
        keys->fresh = anew ? 0 : kept;
        for (size_t attribute = 0; attribute < ATTRIBUTES; attribute++)
            attributes[s][attribute] = history[s][attribute] + keys->origin;
    }
}

/* Returns how many matches it compared. */
static uint64_t check_task(glc_joiner *joiner, const glc_join_plan *plan) {
    static uint32_t ends[GLC_MAX_JOIN_WAYS][BATCH];
    static uint32_t matches[ROOM * GLC_MAX_JOIN_WAYS];
    const uint32_t live = streams[plan->steps[0].stream].count;
    glc_join_task task = {plan, .count = 1 + below(live < BATCH ? live : BATCH)};
    task.first = live - task.count;
    for (uint32_t step = 1; step < plan->ways; step++) {
        const uint32_t count = streams[plan->steps[step].stream].count;
        for (uint32_t i = task.count, end = count; i-- > 0; end -= end > 0 ? below(2) : 0)
            ends[step][i] = end;
        task.ends[step] = ends[step];
        task.from[step] = below(5) ? 0 : below(count);
        task.to[step] = below(5) ? UINT32_MAX : below(count);
    }
    uint32_t chosen[GLC_MAX_JOIN_WAYS] = {0};
    expected_count = 0;
    loop(&task, 0, chosen);
    const size_t room = below(8) ? ROOM : 0;
    uint64_t found = 0;
    CHECK_OK(joiner->ctx, glc_compute_joiner_ops.match(joiner, &task, matches, room, &found));
    CHECK(found == expected_count);
    if (found > room) return 0;
    CHECK(memcmp(matches, expected, found * plan->ways * sizeof *matches) == 0);
    return found;
}

static uint64_t check_join(glc_context *ctx, uint32_t ways, uint32_t window) {
    glc_joiner wanted = {ctx, STREAMS, .batch = BATCH, .page = ROOM};
    for (size_t s = 0; s < STREAMS; s++) {
        wanted.attributes[s] = ATTRIBUTES;
        wanted.capacity[s] = window + BATCH;
    }
    glc_joiner *joiner = NULL;
    CHECK_OK(ctx, glc_compute_joiner_ops.create(&wanted, &joiner));
    uint64_t compared = 0;
    for (size_t load = 0; load < LOADS; load++) {
        glc_join_plan plan;
        draw_plan(&plan, ways, window);
        advance(window, load == 0);
        CHECK_OK(ctx, glc_compute_joiner_ops.load(joiner, streams));
        compared += check_task(joiner, &plan);
    }
    glc_compute_joiner_ops.destroy(joiner);
    return compared;
}

int main(int argc, char **argv) {
    CHECK(argc > 1);
    glc_context *ctx = open_runner(argv[1], 1);
    CHECK_OK(ctx, glc_engine_enter(ctx));
    const uint32_t longest = strstr(argv[1], "-small") ? 250 : MOST_WINDOW;
    uint64_t compared = 0;
    for (uint64_t seed = 0; seed < (argc > 2 ? strtoull(argv[2], NULL, 10) : 12); seed++) {
        seed_numbers(seed);
        compared += check_join(ctx, 2, seed % 2 ? longest : 2 + below(200));
        compared += check_join(ctx, 3, 2 + below(50));
        compared += check_join(ctx, 4, 2 + below(10));
    }
    CHECK(compared > 10000);
    glc_engine_leave(ctx);
    glc_context_destroy(ctx);
    return 0;
}
