#include "library/faults/jobs.h"

#include "library/core/context.h"

#include <math.h>

enum { N = 24, D = 6, K = 3, MANY = 66000, STREAMED = 4200, TUPLES = 8 };
enum { PLAIN, RELOCATING, CHOOSING, CHECKPOINTED, MERGING, SAMPLED, HYBRID, FIRST_ROWS, REFINED };

static double values[MANY * D], weights[MANY];
static const glc_matrix few = {values, N, D, 0, GLC_FLOAT64};
static _Thread_local unsigned char saved[1 << 18];
static _Thread_local size_t checkpoint_size;

/* Declares `o`, with the defaults. */
#define OPTIONS(name)                                                                              \
    glc_##name##_options o;                                                                        \
    glc_##name##_options_init(&o, sizeof o)

void make_rows(void) {
    for (size_t i = 0; i < COUNT(values); i++) values[i] = (double)(i / D % K) * 10 + any_unit();
    for (size_t i = 0; i < MANY; i++) weights[i] = (double)(1 + i % 2);
}

glc_status noted(trial *t, glc_status status) {
    if (status == GLC_OK || t->failure != GLC_OK) return status;
    t->failure = status;
    (void)snprintf(t->message, sizeof t->message, "%s", glc_error_message(t->ctx));
    return status;
}

static void add_to_hash(trial *t, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) t->hash = t->hash * 257 + ((const uint8_t *)bytes)[i];
}

static bool save_first(void *user, const void *bytes, size_t size) {
    (void)user;
    if (!checkpoint_size) memcpy(saved, bytes, checkpoint_size = size);
    return true;
}

/* Fits once to save the first state, and again from that state. */
#define FIT_AND_RESUME(function)                                                                   \
    checkpoint_size = 0;                                                                           \
    glc_checkpoint checkpoint = {.size = sizeof checkpoint, .save = save_first};                   \
    o.checkpoint = &checkpoint;                                                                    \
    o.restarts = 2;                                                                                \
    GLC_TRY(function(data, &o, out));                                                              \
    glc_result_destroy(*out);                                                                      \
    checkpoint.resume = checkpoint_size ? saved : NULL;                                            \
    checkpoint.resume_size = checkpoint_size;                                                      \
    return function(data, &o, out)

/* ---- Methods ---- */

static glc_status kmeans(glc_data *data, int variant, glc_result **out) {
    static const double zeros[K * D];
    static const glc_matrix equal_centers = {zeros, K, D, 0, GLC_FLOAT64};
    OPTIONS(kmeans);
    o.k = K;
    o.max_iter = 3;
    o.restarts = variant == CHOOSING ? 2 : 1;
    if (variant == RELOCATING) o.init = GLC_INIT_GIVEN, o.start = &equal_centers;
    if (variant == CHOOSING) o.init = GLC_INIT_RANDOM, o.choose = GLC_CHOOSE_DUNN;
    if (variant == FIRST_ROWS) o.init = GLC_INIT_FIRST;
    if (variant == REFINED) o.refine = 1, o.k = 2, o.max_iter = 1;
    if (variant == HYBRID) o.update = GLC_UPDATE_CPU;
    if (variant != CHECKPOINTED) return glc_kmeans(data, &o, out);
    FIT_AND_RESUME(glc_kmeans);
}

static glc_status fcm(glc_data *data, int distance, glc_result **out) {
    OPTIONS(fcm);
    o.k = K;
    o.max_iter = 2;
    o.distance = (glc_fcm_distance)distance;
    if (o.distance != GLC_FCM_DISTANCE_EUCLIDEAN) return glc_fcm(data, &o, out);
    FIT_AND_RESUME(glc_fcm);
}

static glc_status gmm(glc_data *data, int variant, glc_result **out) {
    OPTIONS(gmm);
    o.k = K;
    o.max_iter = 2;
    if (variant == CHECKPOINTED) {
        o.covariance = GLC_COVARIANCE_DIAGONAL;
        FIT_AND_RESUME(glc_gmm);
    }
    GLC_TRY(glc_gmm(data, &o, out));
    if (variant != MERGING) return GLC_OK;
    glc_result *larger = *out;
    o.k = K - 1;
    o.merge_from = larger->model;
    const glc_status status = glc_gmm(data, &o, out);
    glc_result_destroy(larger);
    return status;
}

static glc_status kmedoids(glc_data *data, int variant, glc_result **out) {
    OPTIONS(kmedoids);
    o.k = K;
    o.restarts = 1;
    const glc_matrix start = {values, K, D, 0, GLC_FLOAT64};
    if (variant == FIRST_ROWS) o.init = GLC_INIT_GIVEN, o.start = &start;
    if (variant == SAMPLED) o.clara_rows = N / 2, o.clara_samples = 2;
    return glc_kmedoids(data, &o, out);
}

static glc_status kcenters(glc_data *data, int k, glc_result **out) {
    OPTIONS(kcenters);
    o.k = (uint32_t)k;
    return glc_kcenters(data, &o, out);
}

static glc_status som(glc_data *data, int side, glc_result **out) {
    OPTIONS(som);
    o.columns = o.rows = (uint32_t)side;
    o.epochs = 2;
    return glc_som(data, &o, out);
}

static glc_status hac(glc_data *data, int linkage, glc_result **out) {
    OPTIONS(hac);
    o.k = K;
    o.linkage = (glc_linkage)linkage;
    GLC_TRY(glc_hac(data, &o, out));
    glc_result *tree = *out;
    o.k = K - 1;
    const glc_status status = glc_hac_cut(data, tree->details, &o, out);
    glc_result_destroy(tree);
    return status;
}

static glc_status hdbscan(glc_data *data, int min_cluster_size, glc_result **out) {
    OPTIONS(hdbscan);
    o.min_cluster_size = (uint32_t)min_cluster_size;
    return glc_hdbscan(data, &o, out);
}

static glc_status dbscan(glc_data *data, int min_points, glc_result **out) {
    OPTIONS(dbscan);
    o.eps = 0.5;
    o.min_points = (uint32_t)min_points;
    double distances[N];
    GLC_TRY(glc_dbscan_k_distances(data, &o, distances, &(size_t){N}));
    return glc_dbscan(data, &o, out);
}

static glc_status cast(glc_data *data, int percent, glc_result **out) {
    OPTIONS(cast);
    o.threshold = percent / 100.0;
    return glc_cast(data, &o, out);
}

static glc_status flock(glc_data *data, int steps, glc_result **out) {
    OPTIONS(flock);
    o.k = K;
    o.steps = (uint32_t)steps;
    return glc_flock(data, &o, out);
}

/* ---- A method's data set, and the use of its result ---- */

static glc_status use_model(trial *t, const glc_model *fitted) {
    glc_model *model = NULL;
    const size_t size = glc_model_save(fitted, saved, sizeof saved);
    add_to_hash(t, saved, size);
    GLC_TRY(glc_model_load(t->ctx, saved, size, &model));
    int32_t labels[N] = {0};
    float memberships[N * K];
    glc_status status = glc_predict(t->ctx, model, &few, NULL, labels, NULL);
    const bool is_soft =
        model->algorithm == GLC_ALGORITHM_FCM || model->algorithm == GLC_ALGORITHM_GMM;
    if (status == GLC_OK && is_soft)
        status = glc_predict_memberships(t->ctx, model, &few, NULL, memberships, NULL);
    double log_likelihoods[N];
    if (status == GLC_OK && model->algorithm == GLC_ALGORITHM_GMM)
        status = glc_predict_log_likelihoods(t->ctx, model, &few, NULL, log_likelihoods);
    add_to_hash(t, labels, sizeof labels);
    glc_model_destroy(model);
    return status;
}

static glc_status take_result(trial *t, glc_status status, glc_result *result) {
    CHECK((status == GLC_OK) == (result != NULL));
    if (result) t->hash += glc_result_hash(result);
    glc_result_destroy(result);
    return status;
}

static glc_status run_method(const job *j, trial *t) {
    OPTIONS(data);
    o.metric = j->metric;
    checkpoint_size = 0;
    glc_data *data = NULL;
    GLC_TRY(glc_data_from_matrix(t->ctx, &few, NULL, &o, &data));
    glc_result *result = NULL;
    glc_status status = GLC_OK;
    for (int calls = 0; calls == 0 || (calls == 1 && status != GLC_OK && t->retries); calls++)
        status = noted(t, j->method(data, j->variant, &result));
    CHECK((status == GLC_OK) == (result != NULL) && (result || !t->retries));
    glc_data_destroy(data);
    if (result) t->hash = glc_result_hash(result);
    add_to_hash(t, saved, checkpoint_size);
    if (result && result->model && !t->joint) status = use_model(t, result->model);
    glc_result_destroy(result);
    return status;
}

bool run_job(const job *j, trial *t) {
    return noted(t, j->method ? run_method(j, t) : j->whole(t, j->variant)) == GLC_OK;
}

/* ---- Whole jobs ---- */

static glc_status fit_and_destroy(trial *t, glc_data *data, int variant) {
    glc_result *result = NULL;
    const glc_status status = kmeans(data, variant, &result);
    glc_data_destroy(data);
    const glc_status used = result && !t->joint ? use_model(t, result->model) : status;
    (void)take_result(t, status, result);
    return used;
}

static glc_status score(trial *t, glc_data *data) {
    int32_t labels[N + 1];
    for (size_t i = 0; i < COUNT(labels); i++) labels[i] = (int32_t)(i % K);
    OPTIONS(score);
    o.sample = N / 2;
    glc_scores scores = {.size = sizeof scores};
    GLC_TRY(glc_score(data, labels, COUNT(labels), &o, &scores));
    add_to_hash(t, &scores.silhouette, sizeof scores.silhouette);
    return glc_score_agreement(t->ctx, labels, labels, N,
                               &(glc_agreement){.size = sizeof(glc_agreement)});
}

/* Rows in pieces, named, weighed and scaled, of which one lacks a value. */
static glc_status intake(trial *t, int missing) {
    static const double gap[D] = {NAN};
    OPTIONS(data);
    o.scale = GLC_SCALE_ZSCORE;
    o.missing = (glc_missing)missing;
    o.names = (const char *[]){"a", "b", "c", "d", "e", "f"};
    o.note = "note";
    glc_data *data = NULL;
    GLC_TRY(glc_data_create(t->ctx, D, &o, &data));
    double row[D];
    glc_status status = glc_data_append(data, &few, weights);
    if (status == GLC_OK)
        status = glc_data_append(data, &(glc_matrix){gap, 1, D, 0, GLC_FLOAT64}, weights);
    if (status == GLC_OK) status = glc_data_finish(data);
    if (status == GLC_OK) status = glc_data_read(data, 0, 1, row);
    if (status == GLC_OK)
        status =
            glc_data_summarize(data, 0, &(glc_column_summary){.size = sizeof(glc_column_summary)});
    if (status == GLC_OK) status = score(t, data);
    if (status == GLC_OK) return fit_and_destroy(t, data, PLAIN);
    glc_data_destroy(data);
    return status;
}

/* Rows that settle the frame, and more behind them. A rank tells the others of its own failure. */
static glc_status long_intake(trial *t, int scale) {
    OPTIONS(data);
    o.scale = (glc_scale)scale;
    const glc_matrix x = {values, t->brief ? N : STREAMED, D, 0, GLC_FLOAT64};
    glc_data *data = NULL;
    glc_status status = glc_data_create(t->ctx, D, &o, &data);
    for (int i = 0; i < 2 && status == GLC_OK; i++) status = glc_data_append(data, &x, NULL);
    status = status == GLC_OK ? glc_data_finish(data) : glc_group_agree(t->ctx, status, NULL);
    if (status == GLC_OK) return fit_and_destroy(t, data, FIRST_ROWS);
    glc_data_destroy(data);
    return status;
}

/* Enough rows to take the transfer ring. */
static glc_status large(trial *t, int variant) {
    if (t->ctx->options.engine != GLC_ENGINE_COMPUTE) variant = PLAIN;
    glc_data *data = NULL;
    GLC_TRY(glc_data_from_matrix(t->ctx, &(glc_matrix){values, MANY / 2, D, 0, GLC_FLOAT64},
                                 weights, NULL, &data));
    return fit_and_destroy(t, data, variant);
}

/* The rows spill to a file, and stream to the GPU. */
static glc_status within_budget(trial *t, int algorithm) {
    const size_t n = algorithm == GLC_ALGORITHM_KMEANS ? MANY / 12 : MANY;
    t->ctx->options.memory = 28 * n;
    glc_data *data = NULL;
    glc_result *result = NULL;
    const glc_matrix x = {values, n, D, 0, GLC_FLOAT64};
    glc_status status = glc_data_from_matrix(t->ctx, &x, weights, NULL, &data);
    if (data && algorithm == GLC_ALGORITHM_KMEANS) status = kmeans(data, RELOCATING, &result);
    if (data && algorithm == GLC_ALGORITHM_FCM)
        status = fcm(data, GLC_FCM_DISTANCE_MAHALANOBIS, &result);
    if (data && algorithm == GLC_ALGORITHM_GMM) status = gmm(data, PLAIN, &result);
    glc_data_destroy(data);
    CHECK(!result || !t->ctx->gl || result->streamed_bytes > 0);
    t->ctx->options.memory = 0;
    return take_result(t, status, result);
}

static glc_status on_the_globe(trial *t, int kilometers) {
    OPTIONS(dbscan);
    o.eps = kilometers;
    o.haversine = 1;
    glc_data *data = NULL;
    glc_result *result = NULL;
    GLC_TRY(glc_data_from_matrix(t->ctx, &(glc_matrix){values, N, 2, D, GLC_FLOAT64}, weights, NULL,
                                 &data));
    const glc_status status = glc_dbscan(data, &o, &result);
    glc_data_destroy(data);
    return take_result(t, status, result);
}

static glc_status sparse(trial *t, int metric) {
    size_t starts[N + 1];
    uint32_t columns[N];
    for (size_t i = 0; i <= N; i++) starts[i] = i;
    for (size_t i = 0; i < N; i++) columns[i] = (uint32_t)(i % D);
    const glc_sparse_matrix x = {N, D, starts, columns, values, GLC_FLOAT64};
    OPTIONS(data);
    o.metric = (glc_metric)metric;
    glc_data *data = NULL;
    GLC_TRY(glc_data_from_sparse(t->ctx, &x, weights, &o, &data));
    glc_result *result = NULL;
    int32_t labels[N];
    const glc_status fitted = kmeans(data, PLAIN, &result);
    const glc_status status =
        result ? glc_predict_sparse(t->ctx, result->model, &x, NULL, labels, NULL) : fitted;
    glc_data_destroy(data);
    (void)take_result(t, fitted, result);
    return status;
}

static glc_status neighbors(trial *t, int with_queries) {
    OPTIONS(data);
    o.keep_doubles = 1;
    glc_data *data = NULL;
    GLC_TRY(glc_data_from_matrix(t->ctx, &few, NULL, &o, &data));
    int32_t indices[N * 5] = {0};
    const glc_status status =
        glc_neighbors(data, with_queries ? &few : NULL, NULL, indices, NULL, NULL);
    glc_data_destroy(data);
    add_to_hash(t, indices, sizeof indices);
    return status;
}

static glc_status generate(trial *t, int d) {
    OPTIONS(generate);
    o.d = (size_t)d;
    float rows[N * D] = {0};
    GLC_TRY(glc_generate(t->ctx, &o, 0, N, rows, NULL));
    add_to_hash(t, rows, sizeof rows);
    return GLC_OK;
}

/* STREAMED rows settle the frame and pass BIRCH's bound, which is all the host's work. */
static glc_status stream(trial *t, int method) {
    const size_t n = t->brief ? N : STREAMED;
    const size_t d = t->brief ? D : 1;
    OPTIONS(stream);
    o.method = (glc_stream_method)method;
    o.k = o.beta = 2;
    o.window = o.block = n == N ? 16 : 2000;
    o.restarts = 1;
    glc_stream *s = NULL;
    GLC_TRY(glc_stream_create(t->ctx, d, NULL, &o, &s));
    glc_status status = glc_stream_feed(s, &(glc_matrix){values, n, d, D, GLC_FLOAT64}, NULL);
    const size_t size = status == GLC_OK ? glc_stream_save(s, saved, sizeof saved) : 0;
    glc_stream_destroy(s);
    GLC_TRY(status);
    CHECK(size > 0 && size <= sizeof saved);
    add_to_hash(t, saved, size);
    GLC_TRY(glc_stream_load(t->ctx, saved, size, &s));
    glc_result *result = NULL;
    status = noted(t, glc_stream_clusters(s, NULL, &result));
    if (status != GLC_OK && t->retries)
        CHECK_OK(t->ctx, status = glc_stream_clusters(s, NULL, &result));
    glc_stream_destroy(s);
    return take_result(t, status, result);
}

static bool count_matches(void *user, const glc_join *j, const glc_join_result *r, size_t count) {
    (void)j, (void)r;
    ((trial *)user)->hash += count;
    return true;
}

/* Text, ranks, an index, and a band that must be split. Every pair matches. */
static glc_status join(trial *t, int delivers) {
    static const char *const columns[] = {"id", "x"};
    static const glc_join_stream streams[] = {{"R", columns, 2}, {"S", columns, 2}};
    static const char *const query =
        "select * from R, S where R.id = S.id and abs(R.x - S.x) < 0.5 window 8";
    glc_join_value ids[TUPLES];
    glc_join_value xs[TUPLES];
    uint8_t order[2 * TUPLES];
    for (size_t i = 0; i < COUNT(order); i++) order[i] = i % 2;
    for (size_t i = 0; i < TUPLES; i++) {
        ids[i] = (glc_join_value){GLC_JOIN_TYPE_TEXT, 2, .text = "id"};
        xs[i] = i % 2 ? (glc_join_value){GLC_JOIN_TYPE_REAL, .real = 0x1p60}
                      : (glc_join_value){GLC_JOIN_TYPE_INTEGER, .integer = INT64_C(1) << 60};
    }
    const glc_join_column cells[] = {{GLC_JOIN_TYPE_MIXED, ids}, {GLC_JOIN_TYPE_MIXED, xs}};
    const glc_join_tuples tuples[] = {{TUPLES, cells, NULL}, {TUPLES, cells, NULL}};
    OPTIONS(join);
    o.results = delivers ? count_matches : NULL;
    o.user = t;
    o.batch = 14;
    o.page = 99;
    glc_join *j = NULL;
    GLC_TRY(glc_join_create(t->ctx, streams, 2, &query, 1, &o, &j));
    glc_status status = glc_join_push(j, order, COUNT(order), tuples);
    if (status == GLC_OK) status = glc_join_flush(j);
    CHECK(status != GLC_OK || glc_join_describe(j)->results == (uint64_t)TUPLES * TUPLES);
    glc_join_destroy(j);
    return status;
}

const job jobs[] = {
    {"kmeans-relocating", kmeans, .variant = RELOCATING, .in_2007 = true, .over_ranks = true},
    {"kmeans", kmeans, .variant = CHECKPOINTED, .in_2007 = true, .over_ranks = true},
    {"kmeans-choosing", kmeans, .variant = CHOOSING},
    {"kmeans-refined", kmeans, .variant = REFINED},
    {"kmeans-cosine", kmeans, .variant = PLAIN, .metric = GLC_METRIC_COSINE},
    {"fcm", fcm, .variant = GLC_FCM_DISTANCE_EUCLIDEAN, .soft = true},
    {"fcm-mahalanobis", fcm, .variant = GLC_FCM_DISTANCE_MAHALANOBIS, .soft = true},
    {"fcm-shaped", fcm, .variant = GLC_FCM_DISTANCE_GUSTAFSON_KESSEL, .soft = true,
     .over_ranks = true},
    {"gmm-diagonal", gmm, .variant = CHECKPOINTED, .soft = true},
    {"gmm-merging", gmm, .variant = MERGING, .soft = true, .over_ranks = true},
    {"kmedoids", kmedoids, .variant = FIRST_ROWS},
    {"kmedoids-clara", kmedoids, .variant = SAMPLED},
    {"kcenters", kcenters, .variant = K},
    {"kcenters-rmsd", kcenters, .variant = K, .metric = GLC_METRIC_RMSD},
    {"som", som, .variant = 2},
    {"hac-single", hac, .variant = GLC_LINKAGE_SINGLE},
    {"hac-average", hac, .variant = GLC_LINKAGE_AVERAGE},
    {"hac-centroid", hac, .variant = GLC_LINKAGE_CENTROID},
    {"hac-ward", hac, .variant = GLC_LINKAGE_WARD},
    {"hac-genie", hac, .variant = GLC_LINKAGE_GENIE},
    {"dbscan", dbscan, .variant = 3},
    {"hdbscan", hdbscan, .variant = 3},
    {"cast", cast, .variant = 80},
    {"flock", flock, .variant = 2, .metric = GLC_METRIC_COSINE},
    {"intake-drop", .whole = intake, .variant = GLC_MISSING_DROP},
    {"intake-mean", .whole = intake, .variant = GLC_MISSING_MEAN},
    {"intake-median", .whole = intake, .variant = GLC_MISSING_MEDIAN},
    {"intake-long", .whole = long_intake, .variant = GLC_SCALE_MINMAX, .over_ranks = true},
    {"intake-robust", .whole = long_intake, .variant = GLC_SCALE_ROBUST, .over_ranks = true},
    {"large", .whole = large, .variant = PLAIN},
    {"large-hybrid", .whole = large, .variant = HYBRID, .slow = true},
    {"budget-kmeans", .whole = within_budget, .variant = GLC_ALGORITHM_KMEANS},
    {"budget-fcm", .whole = within_budget, .variant = GLC_ALGORITHM_FCM, .soft = true,
     .slow = true},
    {"budget-gmm", .whole = within_budget, .variant = GLC_ALGORITHM_GMM, .soft = true,
     .slow = true},
    {"dbscan-globe", .whole = on_the_globe, .variant = 200},
    {"neighbors", .whole = neighbors, .variant = false},
    {"neighbors-queries", .whole = neighbors, .variant = true},
    {"sparse", .whole = sparse, .variant = GLC_METRIC_COSINE},
    {"generate", .whole = generate, .variant = D},
    {"stream", .whole = stream, .variant = GLC_STREAM_METHOD_STREAM},
    {"clustream", .whole = stream, .variant = GLC_STREAM_METHOD_CLUSTREAM},
    {"window", .whole = stream, .variant = GLC_STREAM_METHOD_WINDOW},
    {"local-search", .whole = stream, .variant = GLC_STREAM_METHOD_LOCAL_SEARCH},
    {"birch", .whole = stream, .variant = GLC_STREAM_METHOD_BIRCH},
    {"join", .whole = join, .variant = true},
    {"join-count", .whole = join, .variant = false},
};
const size_t job_count = COUNT(jobs);
