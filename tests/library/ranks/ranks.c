/* k-means over ranks must be k-means on one machine: in bits, in warnings and in errors. */
#include "library/ranks/threads.h"
#include "library/support.h"

#include <math.h>

typedef struct outcome {
    glc_status status;
    glc_result *result;
    char message[512], log[2048];
} outcome;

typedef struct trial {
    glc_matrix x;
    const double *weights;
    glc_data_options data;
    glc_kmeans_options kmeans;
    glc_engine engines[MAX_RANKS];
    size_t cuts[MAX_RANKS + 1]; /* each rank's first row */
    bool appends;
    void (*meddle)(uint32_t rank, glc_context_options *context, glc_kmeans_options *kmeans);
    outcome outcomes[MAX_RANKS];
} trial;

static void keep_log(void *user, glc_log_level level, const char *message) {
    char *log = ((outcome *)user)->log;
    const size_t used = strlen(log);
    (void)snprintf(log + used, sizeof((outcome *)user)->log - used, "%d %s\n", level, message);
}

static glc_matrix rows_of(const trial *t, size_t first, size_t end) {
    const size_t size = t->x.type == GLC_FLOAT32 ? sizeof(float) : sizeof(double);
    return (glc_matrix){(const char *)t->x.values + first * t->x.d * size, end - first, t->x.d, 0,
                        t->x.type};
}

static glc_status make_data(glc_context *ctx, const trial *t, size_t first, size_t end,
                            glc_data **data) {
    const glc_matrix all = rows_of(t, first, end);
    if (!t->appends)
        return glc_data_from_matrix(ctx, &all, t->weights && all.n ? t->weights + first : NULL,
                                    &t->data, data);
    glc_status status = glc_data_create(ctx, t->x.d, &t->data, data);
    for (size_t i = first; i < end && status == GLC_OK; i += 37) {
        const glc_matrix piece = rows_of(t, i, i + 37 < end ? i + 37 : end);
        status = glc_data_append(*data, &piece, t->weights ? t->weights + i : NULL);
    }
    return status == GLC_OK ? glc_data_finish(*data) : glc_group_agree(ctx, status, NULL);
}

static void fit_part(const glc_group *group, void *user) {
    trial *t = user;
    outcome *o = &t->outcomes[group->rank];
    *o = (outcome){0};
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = t->engines[group->rank];
    options.threads = 1;
    options.group = group->count > 1 ? group : NULL;
    options.log = keep_log;
    options.user = o;
    glc_kmeans_options kmeans = t->kmeans;
    if (t->meddle) t->meddle(group->rank, &options, &kmeans);
    glc_context *ctx = NULL;
    glc_data *data = NULL;
    o->status = glc_context_create(&options, &ctx);
    if (o->status == GLC_OK)
        o->status = make_data(ctx, t, t->cuts[group->rank], t->cuts[group->rank + 1], &data);
    if (o->status == GLC_OK) o->status = glc_kmeans(data, &kmeans, &o->result);
    if (o->status != GLC_OK) {
        (void)snprintf(o->message, sizeof o->message, "%s", glc_error_message(ctx));
        if (options.group)
            CHECK(glc_group_agree(ctx, GLC_OK, NULL) == o->status); /* it stays failed */
    }
    glc_data_destroy(data);
    glc_context_destroy(ctx);
}

static trial trial_of(glc_matrix x, uint32_t k) {
    trial t = {.x = x};
    glc_data_options_init(&t.data, sizeof t.data);
    glc_kmeans_options_init(&t.kmeans, sizeof t.kmeans);
    t.kmeans.k = k;
    t.kmeans.max_iter = 8;
    for (size_t r = 0; r < MAX_RANKS; r++) t.engines[r] = GLC_ENGINE_CPU;
    return t;
}

/* Uneven cuts often leave a rank without rows. */
static void run(trial *t, uint32_t count, bool evenly) {
    for (uint32_t r = 1; r < count; r++) {
        const size_t left = t->x.n - t->cuts[r - 1];
        t->cuts[r] = evenly ? first_row_of(t->x.n, r, count)
                            : t->cuts[r - 1] + (any_below(4) ? any_below(left + 1) : 0);
    }
    t->cuts[count] = t->x.n;
    run_ranks(count, fit_part, t);
}

static void check_same(const outcome *alone, const outcome *o, uint32_t rank) {
    check_at(strcmp(o->message, alone->message) == 0, __FILE__, __LINE__, alone->message,
             o->message);
    check_at(strcmp(o->log, alone->log) == 0, __FILE__, __LINE__, alone->log, o->log);
    CHECK(o->status == alone->status && !o->result == !alone->result);
    const glc_result *a = alone->result;
    const glc_result *b = o->result;
    if (!a || !b) return;
    CHECK(a->n == b->n && a->k == b->k && a->dropped == b->dropped);
    CHECK(a->iterations == b->iterations && a->assignments == b->assignments);
    CHECK(a->inertia == b->inertia && a->converged == b->converged);
    CHECK(memcmp(a->centers, b->centers, a->k * a->d * sizeof *a->centers) == 0);
    CHECK(memcmp(a->model->least, b->model->least, a->d * sizeof(double)) == 0);
    CHECK(memcmp(a->model->greatest, b->model->greatest, a->d * sizeof(double)) == 0);
    CHECK(memcmp(a->sizes, b->sizes, a->k * sizeof *a->sizes) == 0);
    CHECK(rank == 0 ? glc_result_hash(a) == glc_result_hash(b) : b->labels == NULL);
}

/* Returns the outcome on one machine, without its result. */
static outcome compare(trial *t) {
    run(t, 1, true);
    outcome alone = t->outcomes[0];
    static const uint32_t counts[] = {2, 3, 5};
    for (size_t c = 0; c < COUNT(counts); c++) {
        run(t, counts[c], any_below(2));
        for (uint32_t r = 0; r < counts[c]; r++) {
            check_same(&alone, &t->outcomes[r], r);
            glc_result_destroy(t->outcomes[r].result);
        }
    }
    glc_result_destroy(alone.result);
    alone.result = NULL;
    return alone;
}

/* With few levels, rows repeat: draws are wasted, distances tie and clusters go missing. */
static void fill_at_random(const trial *t, double *values, float *floats, double *weights) {
    const size_t levels = any_below(3) ? 1 << 20 : 3;
    const double offset = any_below(4) ? 0 : 1e7;
    const double unit = any_below(4) ? 1 : 1e-9;
    for (size_t i = 0; i < t->x.n * t->x.d; i++) {
        values[i] = ((double)any_below(levels) / (double)levels * 9 - 3 + offset) * unit;
        if (t->data.missing != GLC_MISSING_ERROR && any_below(30) == 0) values[i] = NAN;
        floats[i] = (float)values[i];
    }
    for (size_t i = 0; i < t->x.n; i++)
        weights[i] = any_below(4) ? ldexp(any_unit(), (int)(i % 20)) : 0;
}

static bool test_random_case(uint64_t seed) {
    seed_numbers(seed);
    const size_t n = 1 + any_below(seed % 8 == 0 ? 9000 : seed % 8 == 1 ? 4 : 300);
    const size_t d = 1 + any_below(6);
    trial t = trial_of((glc_matrix){NULL, n, d, 0, (glc_type)any_below(2)},
                       1 + (uint32_t)any_below(n < 12 ? n : 12));
    static const glc_metric metrics[] = {GLC_METRIC_EUCLIDEAN, GLC_METRIC_EUCLIDEAN,
                                         GLC_METRIC_COSINE, GLC_METRIC_PEARSON};
    t.data.metric = metrics[any_below(COUNT(metrics))];
    t.data.scale = any_below(2) ? GLC_SCALE_NONE : (glc_scale)any_below(4);
    t.data.missing = any_below(4) ? (glc_missing)any_below(3) : GLC_MISSING_MEDIAN;
    static const uint32_t categories[] = {0, 1, 1, 0, 2, 2};
    t.data.categories = any_below(4) ? NULL : categories;
    t.kmeans.init = (glc_init)any_below(GLC_INIT_GIVEN);
    t.kmeans.restarts = 1 + (uint32_t)any_below(2);
    t.kmeans.tol = any_below(2) ? 0 : 1e-2;
    t.kmeans.seed = seed;
    t.appends = any_below(3) == 0;
    double *values = zeroed(n * d, sizeof *values);
    float *floats = zeroed(n * d, sizeof *floats);
    double *weights = zeroed(n, sizeof *weights);
    fill_at_random(&t, values, floats, weights);
    t.x.values = t.x.type == GLC_FLOAT32 ? (void *)floats : values;
    t.weights = any_below(2) ? weights : NULL;
    const bool fitted = compare(&t).status == GLC_OK;
    free(values);
    free(floats);
    free(weights);
    return fitted;
}

enum { ROWS = 6000 };
static double column[ROWS];

static trial trial_of_column(uint32_t k) {
    for (size_t i = 0; i < ROWS; i++) column[i] = (double)(i * 7919 % 1009);
    return trial_of(*COLUMN(column), k);
}

/* Four clusters start empty, and the farthest rows tie across ranks. */
static trial trial_of_far_start(void) {
    static const double start[] = {100, 800, -5000, -6000, -7000, -8000};
    trial t = trial_of_column(COUNT(start));
    t.kmeans.init = GLC_INIT_GIVEN;
    static const glc_matrix given = {start, COUNT(start), 1, 0, GLC_FLOAT64};
    t.kmeans.start = &given;
    return t;
}

static void test_relocation(void) {
    trial t = trial_of_far_start();
    outcome alone = compare(&t);
    CHECK(alone.status == GLC_OK && !strstr(alone.log, "without rows"));
    t.kmeans.empty = GLC_EMPTY_KEEP;
    alone = compare(&t);
    CHECK_CONTAINS(alone.log, "4 of the 6 clusters ended without rows");
}

static void test_mixed_engines(trial t) {
    run(&t, 1, true);
    const outcome alone = t.outcomes[0];
    t.engines[0] = GLC_ENGINE_RASTER;
    t.engines[2] = GLC_ENGINE_COMPUTE;
    run(&t, 3, true);
    static const char *const names[] = {"raster", "cpu", "compute"};
    for (uint32_t r = 0; r < 3; r++) {
        check_same(&alone, &t.outcomes[r], r);
        CHECK(strcmp(t.outcomes[r].result->engine, names[r]) == 0);
        glc_result_destroy(t.outcomes[r].result);
    }
    glc_result_destroy(alone.result);
}

/* Only the first 4,096 kept rows of the whole choose the frame, wherever they are. */
static void test_frame_and_messages(void) {
    trial t = trial_of_column(2); /* beside 1e30, all other rows are one */
    t.data.missing = GLC_MISSING_DROP;
    for (size_t i = 0; i < 100; i++) column[i] = NAN;
    column[4195] = 1e30;
    CHECK(compare(&t).status == GLC_OK);
    column[4196] = column[4195];
    column[4195] = 0;
    outcome alone = compare(&t);
    CHECK_CONTAINS(alone.message, "row 4197, column 1: 1e+30 is out of range");

    t = trial_of_column(3);
    column[5000] = column[5900] = INFINITY;
    alone = compare(&t);
    CHECK_CONTAINS(alone.message, "row 5001, column 1");

    static double weights[ROWS];
    t = trial_of_column(2);
    t.weights = weights;
    alone = compare(&t);
    CHECK_CONTAINS(alone.message, "every weight is zero");
    weights[4500] = weights[4501] = 1e30;
    weights[5999] = 1;
    alone = compare(&t);
    CHECK_CONTAINS(alone.log, "rows affected: 1");
}

/* Rank 1's labels travel in two pieces. */
static void test_many_labels(void) {
    const size_t n = 2200000;
    float *values = zeroed(n, sizeof *values);
    for (size_t i = 0; i < n; i++) values[i] = (float)(i % 3);
    trial t = trial_of((glc_matrix){values, n, 1, 0, GLC_FLOAT32}, 3);
    t.kmeans.init = GLC_INIT_FIRST;
    run(&t, 2, true);
    CHECK(t.outcomes[0].status == GLC_OK);
    for (size_t i = 0; i < n; i++) CHECK(t.outcomes[0].result->labels[i] == (int32_t)(i % 3));
    for (size_t r = 0; r < 2; r++) glc_result_destroy(t.outcomes[r].result);
    free(values);
}

static bool stop_soon(void *user, const char *stage, uint64_t done, uint64_t total) {
    (void)user, (void)total;
    return strcmp(stage, "iteration") != 0 || done < 1;
}

static void cancel(uint32_t rank, glc_context_options *context, glc_kmeans_options *kmeans) {
    (void)kmeans;
    if (rank == 2) context->progress = stop_soon;
}

static void spoil_context(uint32_t rank, glc_context_options *context, glc_kmeans_options *kmeans) {
    (void)kmeans;
    if (rank > 0) context->threads = 5000 + rank;
}

static void change_seed(uint32_t rank, glc_context_options *context, glc_kmeans_options *kmeans) {
    (void)context;
    kmeans->seed = rank == 2;
}

static void check_failure(trial *t, glc_status status, const char *message) {
    run(t, 3, true);
    for (uint32_t r = 0; r < 3; r++) {
        CHECK_CONTAINS(t->outcomes[r].message, message);
        CHECK(t->outcomes[r].status == status && !t->outcomes[r].result);
    }
}

static void test_failures(void) {
    trial t = trial_of_column(6);
    t.meddle = cancel;
    check_failure(&t, GLC_ERR_CANCELED, "cancelled");
    t.meddle = spoil_context;
    check_failure(&t, GLC_ERR_ARGUMENT, "rank 1: threads is 5001");
    t.meddle = change_seed;
    check_failure(&t, GLC_ERR_ARGUMENT, "rank 2: the options differ from rank 0's");
    t.meddle = NULL;
    t.kmeans.choose = GLC_CHOOSE_DUNN;
    check_failure(&t, GLC_ERR_UNSUPPORTED, "`choose` does not work over several ranks");
}

/* A refusal is each rank's own, and a failure of the caller's ends the others' fit. */
static void refuse_then_fail(const glc_group *group, void *user) {
    glc_context_options options = logging_options(GLC_ENGINE_CPU, 1);
    options.group = group;
    glc_context *ctx = open_with(&options);
    glc_data *data = NULL;
    glc_result *result = NULL;
    CHECK_OK(ctx, glc_data_from_matrix(ctx, user, NULL, NULL, &data));
    CHECK(glc_kmedoids(data, NULL, &result) == GLC_ERR_UNSUPPORTED);
    CHECK_CONTAINS(glc_error_message(ctx), "cannot run over several ranks");
    CHECK(GLC_ERR_MEMORY == (group->rank == 1
                                 ? glc_group_agree(ctx, GLC_ERR_MEMORY, "the disk is full")
                                 : glc_kmeans(data, NULL, &result)));
    CHECK_CONTAINS(glc_error_message(ctx), "rank 1: the disk is full");
    glc_data_destroy(data);
    glc_context_destroy(ctx);
}

/* test_ranks mixed | cpu [SEEDS] */
int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "mixed") == 0) {
        glc_context_destroy(open_engine(GLC_ENGINE_COMPUTE, 1)); /* or skip */
        test_mixed_engines(trial_of_column(6));
        test_mixed_engines(trial_of_far_start());
        return 0;
    }
    const uint64_t seeds = argc > 2 ? strtoull(argv[2], NULL, 10) : 64;
    uint64_t fitted = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) fitted += test_random_case(seed);
    CHECK(fitted >= seeds / 2);
    test_relocation();
    test_frame_and_messages();
    test_many_labels();
    test_failures();
    glc_matrix x = trial_of_column(1).x;
    run_ranks(3, refuse_then_fail, &x);
    return 0;
}
