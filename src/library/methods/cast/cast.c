/* CAST, the cluster affinity search technique (Ben-Dor, Shamir and Yakhini 1999). A row's affinity
 * a(x) is its summed similarity to the members of the open cluster C, itself included if it is one.
 * With a threshold t, and from the lowest free row, two steps take turns until neither can be made:
 *
 *     add      the free row of the greatest affinity, if a(x) >= t |C|
 *     remove   the member of the least affinity, if a(x) < t |C|
 *
 * Then C is closed for good. We count in distances, 1 - similarity, whose mean is held to a *limit*
 * of 1 - t. Any metric then serves, with a radius as its limit.
 *
 * It always ends. Take the sum of (limit - distance) over the pairs in C. An addition never lowers
 * it and a removal raises it, so no C comes twice. That needs exact sums of symmetric distances,
 * which affinity.h provides, and which floats that drift would not. */
#include "library/core/distance/metric.h"
#include "library/core/options.h"
#include "library/core/subset.h"
#include "library/methods/cast/affinity.h"
#include "library/methods/partition.h"
#include "library/os/os.h"

#include <glcluster/cast.h>

#include <math.h>
#include <stdlib.h>

enum { STEP_BITS = 24, FEWEST_TO_SHED = 1024, FREE = -1 };

static const glc_cast_options defaults = {.threshold = 0.8};

void glc_cast_options_init(glc_cast_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    float scale;   /* steps in a working unit */
    int64_t limit; /* in steps */
    int32_t *labels;
    size_t k, closed_rows;
    glc_cast_details moves;

    /* A *round* works on the rows that were free at its start. */
    size_t *rows; /* their numbers */
    size_t count;
    const glc_affinity_ops *ops;
    glc_affinities *affinities;
    glc_extremes extremes;
} job;

static glc_status check_data(const glc_data *data) {
    glc_context *ctx = data->ctx;
    if (glc_is_sparse(&data->rows) || data->rows.metric == GLC_METRIC_RMSD)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "cast takes dense rows, under any metric but rmsd");
    if (data->rows.weights) return glc_fail(ctx, GLC_ERR_ARGUMENT, "cast takes no weights");
    if (ctx->options.profile != GLC_PROFILE_MODERN)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "cast needs symmetric distances, which the 2007 profile does not give");
    if (data->rows.n > GLC_MAX_AFFINITY_ROWS)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "there are %zu rows, and cast takes at most %zu",
                        data->rows.n, GLC_MAX_AFFINITY_ROWS);
    return GLC_OK;
}

static glc_status check_options(const glc_data *data, const glc_cast_options *options) {
    if (!(options->threshold >= 0 && options->threshold <= 1))
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT, "threshold is %g, expected 0 to 1",
                        options->threshold);
    if (!(options->radius >= 0) || isinf(options->radius))
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "radius is %g, expected a finite number, 0 or more", options->radius);
    return GLC_OK;
}

/* 1 - cos comes in steps of 2^-24, and copies of a row may lie a few of them apart. A radius is
 * given 2^23 to 2^24 steps, within bounds that lie beyond every distance. */
static void choose_steps(job *j, const glc_cast_options *options) {
    const glc_rows *rows = &j->data->rows;
    if (glc_metric_is_angular(rows->metric)) {
        j->scale = ldexpf(1, STEP_BITS);
        j->limit =
            (int64_t)fmax((1 - options->threshold) * j->scale, 2 * (double)(glc_groups(rows) + 6));
        return;
    }
    const double radius = ldexp(options->radius, -glc_frame_length_exponent(&j->data->frame));
    int exponent = 0;
    const double fraction = frexp(fmin(fmax(radius, 0x1p-90), 0x1p80), &exponent);
    j->scale = ldexpf(1, STEP_BITS - exponent);
    j->limit = (int64_t)ldexp(fraction, STEP_BITS);
}

static glc_status make_move(job *j, glc_move move, size_t row) {
    const bool joins = move != GLC_MOVE_REMOVE;
    j->labels[j->rows[row]] = joins ? (int32_t)j->k : FREE;
    j->moves.additions += joins;
    j->moves.removals += !joins;
    return j->ops->move(j->affinities, move, row, &j->extremes);
}

static glc_status grow_cluster(job *j, size_t seed) {
    GLC_TRY(make_move(j, GLC_MOVE_OPEN, seed));
    int64_t size = 1;
    for (bool changed = true; changed;) {
        const bool adds = j->extremes.least <= j->limit * size;
        if (adds) GLC_TRY(make_move(j, GLC_MOVE_ADD, j->extremes.nearest));
        size += adds;
        const bool removes = j->extremes.greatest - GLC_BAND_MEMBER > j->limit * size;
        if (removes) GLC_TRY(make_move(j, GLC_MOVE_REMOVE, j->extremes.farthest));
        size -= removes;
        changed = adds || removes;
        GLC_TRY(glc_report(j->data->ctx, "growing clusters", j->closed_rows + (size_t)size,
                           j->data->rows.n));
    }
    j->k++;
    j->closed_rows += (size_t)size;
    return GLC_OK;
}

/* Closed rows are measured in vain, so a round ends when they are an eighth of many. */
static bool round_is_over(const job *j) {
    const size_t free_rows = j->data->rows.n - j->closed_rows;
    return free_rows == 0 || j->count - free_rows > glc_max(j->count / 8, FEWEST_TO_SHED);
}

static glc_status run_round(job *j, glc_points *points) {
    j->affinities = NULL;
    glc_status status = j->ops->create(points, j->scale, &j->affinities);
    for (size_t seed = 0; status == GLC_OK && !round_is_over(j);) {
        while (j->labels[j->rows[seed]] != FREE) seed++;
        status = grow_cluster(j, seed);
    }
    j->ops->destroy(j->affinities);
    return status;
}

static void list_free_rows(job *j) {
    j->count = 0;
    for (size_t i = 0; i < j->data->rows.n; i++)
        if (j->labels[i] == FREE) j->rows[j->count++] = i;
}

static glc_status run_later_round(job *j) {
    glc_data *data = j->data;
    glc_subset subset = {0};
    glc_points *points = NULL;
    list_free_rows(j);
    glc_status status = glc_subset_gather(data->ctx, &data->rows, j->rows, j->count, &subset);
    if (status == GLC_OK)
        status = glc_points_open(data->ctx, data->points->engine, &subset.rows, &points);
    if (status == GLC_OK) status = run_round(j, points);
    glc_points_close(points);
    glc_subset_free(&subset);
    return status;
}

static glc_status run(job *j, glc_full_result **out) {
    glc_data *data = j->data;
    const double begun = glc_now();
    j->labels = glc_alloc(data->ctx, data->rows.n, sizeof *j->labels);
    j->rows = glc_alloc(data->ctx, data->rows.n, sizeof *j->rows);
    if (!j->labels || !j->rows) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < data->rows.n; i++) j->labels[i] = FREE;
    const bool on_gpu = data->points->engine->id == GLC_ENGINE_COMPUTE;
    j->ops = on_gpu ? &glc_compute_affinity_ops : &glc_host_affinity_ops;
    list_free_rows(j);
    GLC_TRY(run_round(j, data->points));
    while (j->closed_rows < data->rows.n) GLC_TRY(run_later_round(j));

    GLC_TRY(glc_result_of_partition(data, j->labels, j->k, out));
    glc_cast_details *details = glc_result_add_details(data->ctx, *out, sizeof *details);
    if (!details) return GLC_ERR_MEMORY;
    *details = j->moves;
    (*out)->view.iterations = (*out)->view.assignments = 1;
    (*out)->seconds =
        (glc_seconds){.fit = glc_now() - begun, .assign = -1, .readback = -1, .update = -1};
    return GLC_OK;
}

glc_status glc_cast(glc_data *data, const glc_cast_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    GLC_TRY(glc_data_check_finished(data));
    glc_cast_options chosen = defaults;
    GLC_TRY(glc_options_read(data->ctx, &chosen, sizeof chosen, options));
    GLC_TRY(check_options(data, &chosen));
    GLC_TRY(check_data(data));
    if (!glc_metric_is_angular(data->rows.metric))
        GLC_TRY(glc_rounding_check_length(
            data->rounding, "radius",
            ldexp(chosen.radius, -glc_frame_length_exponent(&data->frame)), "raise that"));
    job j = {.data = data};
    choose_steps(&j, &chosen);

    /* Every row is a center once. With few rows, a GPU would mostly be waited for. */
    glc_data_add_work(data, (double)data->rows.n / 8);
    double upload_seconds = 0;
    GLC_TRY(glc_data_enter(data, data->rows.n < 50000 ? 1 : GLC_MAX_CLUSTERS, &upload_seconds));
    glc_full_result *result = NULL;
    const glc_status status = run(&j, &result);
    glc_engine_leave(data->ctx);
    free(j.labels);
    free(j.rows);
    return glc_result_hand_over(status, GLC_ALGORITHM_CAST, result, upload_seconds, out);
}
