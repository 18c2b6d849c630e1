/* What join.h promises besides right answers: the paper's example, refusals, and stopping. */
#include "library/methods/join/join.h"
#include "library/support.h"

#include <math.h>

static const glc_join_stream streams[] = {{"R", (const char *const[]){"a", "b", "c"}, 3},
                                          {"S", (const char *const[]){"d", "e"}, 2},
                                          {"T", (const char *const[]){"f", "g"}, 2}};

#define INTEGERS(...)                                                                              \
    {                                                                                              \
        GLC_JOIN_TYPE_INTEGER, (const int64_t[]) {                                                 \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const uint8_t order[] = {1, 2, 1, 2, 1, 2, 0};
static const glc_join_column r[] = {INTEGERS(4), INTEGERS(5), INTEGERS(6)};
static const glc_join_column s[] = {INTEGERS(3, 4, 7), INTEGERS(1, 8, 2)};
static const glc_join_column t[] = {INTEGERS(8, 9, 12), INTEGERS(1, 2, 3)};
static const glc_join_tuples example[] = {{1, r, (const double[]){0.9}},
                                          {3, s, (const double[]){1, 0.8, 0}},
                                          {3, t, (const double[]){0.9, 1, 1}}};
static const char *const second_query =
    "select * from R, S, T where R.a = S.d and S.e = T.f window 3";

static glc_join_options listening(glc_join_fn results, void *user) {
    glc_join_options options;
    glc_join_options_init(&options, sizeof options);
    options.results = results;
    options.user = user;
    return options;
}

static glc_join *start(glc_context *ctx, const char *query, glc_join_options options) {
    glc_join *join = NULL;
    CHECK_OK(ctx, glc_join_create(ctx, streams, COUNT(streams), &query, 1, &options, &join));
    return join;
}

static bool check_example(void *user, const glc_join *join, const glc_join_result *results,
                          size_t count) {
    static const int64_t values[] = {4, 5, 6, 8, 1};
    CHECK(count == 1 && results->arrival == 6 && fabs(results->probability - 0.648) < 1e-15);
    for (size_t o = 0; o < COUNT(values); o++)
        CHECK(glc_join_get(join, results, o).integer == values[o]);
    CHECK(glc_join_get(join, results, COUNT(values)).type == GLC_JOIN_TYPE_MISSING);
    ++*(int *)user;
    return true;
}

static void the_papers_example(glc_context *ctx) {
    int calls = 0;
    glc_join *join = start(ctx, second_query, listening(check_example, &calls));
    CHECK_OK(ctx, glc_join_push(join, order, COUNT(order), example));
    CHECK_OK(ctx, glc_join_flush(join));
    const glc_join_info *info = glc_join_describe(join);
    CHECK(calls == 1 && strcmp(info->engine, "cpu") == 0);
    CHECK(strcmp(info->queries[0]->outputs[3].name, "S.e") == 0);
    glc_join_destroy(join);
}

static void the_least_probability_is_kept(glc_context *ctx) {
    for (uint64_t above = 0; above < 2; above++) {
        glc_join_options options = listening(NULL, NULL);
        options.min_probability = above ? nextafter(0.9 * 0.8 * 0.9, 1) : 0.9 * 0.8 * 0.9;
        glc_join *join = start(ctx, second_query, options);
        CHECK_OK(ctx, glc_join_push(join, order, COUNT(order), example));
        CHECK_OK(ctx, glc_join_flush(join));
        CHECK(glc_join_describe(join)->results == 1 - above);
        glc_join_destroy(join);
    }
}

/* S's second tuple is the bad one. */
static void check_bad_tuple(glc_context *ctx, glc_join_value d, double p, const char *message) {
    const glc_join_value ds[] = {{GLC_JOIN_TYPE_REAL, .real = NAN}, d, d};
    const glc_join_column columns[] = {{GLC_JOIN_TYPE_MIXED, ds}, s[1]};
    const glc_join_tuples tuples[] = {example[0], {3, columns, (double[]){1, p, 1}}, example[2]};
    glc_join *join =
        start(ctx, "select * from R, S where abs(R.a - S.d) != 3 window 9", listening(NULL, NULL));
    CHECK(glc_join_push(join, order, COUNT(order), tuples) == GLC_ERR_DATA);
    CHECK_CONTAINS(glc_error_message(ctx), message);
    CHECK(glc_join_describe(join)->arrivals == 2);
    CHECK_OK(ctx, glc_join_push(join, order, COUNT(order), example));
    CHECK_OK(ctx, glc_join_flush(join));
    CHECK(glc_join_describe(join)->results == 2);
    glc_join_destroy(join);
}

static void a_bad_tuple_stops_the_push(glc_context *ctx) {
    const glc_join_value one = {GLC_JOIN_TYPE_INTEGER, .integer = 1};
    check_bad_tuple(ctx, one, 1.5, "a probability of S is 1.5");
    check_bad_tuple(ctx, one, -0.5, "expected 0..1");
    check_bad_tuple(ctx, one, NAN, "expected 0..1");
    check_bad_tuple(ctx, (glc_join_value){GLC_JOIN_TYPE_TEXT, 1, .text = "x"}, 1,
                    "S.d is under abs()");
    check_bad_tuple(ctx, (glc_join_value){GLC_JOIN_TYPE_REAL, .real = INFINITY}, 1, "finite");
}

static void a_misshapen_push_takes_nothing(glc_context *ctx) {
    glc_join *join = start(ctx, second_query, listening(NULL, NULL));
    CHECK(glc_join_push(join, order, 6, example) == GLC_ERR_ARGUMENT);
    CHECK_CONTAINS(glc_error_message(ctx), "takes 0 tuples of R, but 1 are given");
    CHECK(glc_join_push(join, (uint8_t[]){3}, 1, (glc_join_tuples[3]){0}) == GLC_ERR_ARGUMENT);
    CHECK_CONTAINS(glc_error_message(ctx), "outside 0..2");
    const glc_join_tuples hollow[] = {{.count = 1}, example[1], example[2]};
    CHECK(glc_join_push(join, order, COUNT(order), hollow) == GLC_ERR_ARGUMENT);
    CHECK_CONTAINS(glc_error_message(ctx), "R.a has no values");
    CHECK(glc_join_describe(join)->arrivals == 0);
    CHECK_OK(ctx, glc_join_push(join, order, COUNT(order), example));
    glc_join_destroy(join);
}

static bool stop(void *user, const glc_join *join, const glc_join_result *results, size_t count) {
    (void)user, (void)join, (void)results, (void)count;
    return false;
}

static void the_callback_can_end_it(glc_context *ctx) {
    glc_join *join = start(ctx, second_query, listening(stop, NULL));
    CHECK_OK(ctx, glc_join_push(join, order, COUNT(order), example));
    CHECK(glc_join_flush(join) == GLC_ERR_CANCELED);
    CHECK(glc_join_flush(join) == GLC_ERR_ARGUMENT);
    CHECK_CONTAINS(glc_error_message(ctx), "can only be destroyed");
    glc_join_destroy(join);
}

static void check_refused(glc_context *ctx, const glc_join_stream *given, size_t count,
                          const char *query, double min_probability, const char *message) {
    glc_join_options options = listening(NULL, NULL);
    options.min_probability = min_probability;
    glc_join *join = NULL;
    CHECK(glc_join_create(ctx, given, count, &query, 1, &options, &join) == GLC_ERR_ARGUMENT);
    CHECK(!join);
    CHECK_CONTAINS(glc_error_message(ctx), message);
}

static void bad_arguments_are_named(glc_context *ctx) {
    check_refused(ctx, streams, 1, second_query, 0, "expected 2..16");
    check_refused(ctx, (glc_join_stream[]){streams[0], streams[0]}, 2, second_query, 0,
                  "two streams are named R");
    check_refused(ctx, streams, 3, second_query, NAN, "min_probability");
    check_refused(ctx, streams, 2, second_query, 0, "unknown stream T");
    char query[1024];
    int length = sprintf(query, "select * from R, S where ");
    for (int i = 0; i < 32; i++) length += sprintf(query + length, "abs(a - d) = %d or ", i);
    sprintf(query + length, "a = d window 1");
    check_refused(ctx, streams, 2, query, 0, "needs 257 tests");
}

static void only_long_hard_joins_move_to_a_gpu(void) {
    CHECK(glc_join_suits_gpu(0.5, 200000, 100000));
    CHECK(!glc_join_suits_gpu(0.05, 20000, 10000));
    CHECK(!glc_join_suits_gpu(5, 1000000000, 100000));
    CHECK(!glc_join_suits_gpu(0.5, 200000, 1));
}

int main(void) {
    glc_context *ctx = open_engine(GLC_ENGINE_FASTEST, 1);
    the_papers_example(ctx);
    the_least_probability_is_kept(ctx);
    a_bad_tuple_stops_the_push(ctx);
    a_misshapen_push_takes_nothing(ctx);
    the_callback_can_end_it(ctx);
    bad_arguments_are_named(ctx);
    only_long_hard_joins_move_to_a_gpu();
    glc_context_destroy(ctx);
    return 0;
}
