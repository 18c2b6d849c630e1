/* k-centers: the least radius at which k rows cover all the rest. Farthest-first traversal
 * (Gonzalez 1985) makes each next center the row that is farthest from those before. The k centers
 * and the row that would be next are then at least the radius apart, and any k clusters hold two of
 * them together, so under a true distance no radius is less than half of this one.
 *
 * Each new center is one step of the engine's seeder (engines/seeder.c). cpu and compute measure
 * only the dense rows that the triangle inequality leaves in doubt, which spares little in many
 * dimensions until there are more centers than natural groups. raster draws one quad, whose depths
 * are all the distances. Under RMSD a GPU only rules rows out, and the host measures the rest. */
#include "library/core/distance/rule.h"
#include "library/core/options.h"
#include "library/data/dropped.h"
#include "library/engines/seeder.h"
#include "library/methods/draw.h"
#include "library/methods/result.h"
#include "library/os/threads.h"

#include <glcluster/kcenters.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const glc_kcenters_options defaults = {.k = 8, .first = GLC_KCENTERS_RANDOM_FIRST};

void glc_kcenters_options_init(glc_kcenters_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    glc_kcenters_options options;
    size_t most;
    size_t *rows; /* the centers', among the kept */
    float *center, *dist2;
    glc_seeder *seeder;
    int32_t *nearest;
    double radius;
    double goal; /* the options' radius, in working units */
    bool reached;
    bool exhausted; /* every row lies on a center */
    glc_exact inertia;
    glc_full_result *result;
} job;

static glc_status check_options(const glc_data *data, const glc_kcenters_options *options) {
    glc_context *ctx = data->ctx;
    if (!(options->radius >= 0) || isinf(options->radius))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "radius is %g, expected a finite number, 0 or more",
                        options->radius);
    return glc_check_k_within_rows(data, options->k);
}

static glc_status find_given_first(const glc_data *data, uint64_t first, size_t *row) {
    const size_t n = data->rows.n + data->dropped_count;
    if (first >= n)
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "the first center is row %" PRIu64 ", expected 1..%zu", first + 1, n);
    const bool dropped = !glc_data_kept_row(data, first, row);
    if (!dropped && glc_weight(&data->rows, *row) > 0) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                    "row %" PRIu64 " %s, so it cannot be the first center; choose another",
                    first + 1, dropped ? "was dropped" : "has weight 0");
}

static glc_status choose_first(const job *j, size_t *row) {
    if (j->options.first != GLC_KCENTERS_RANDOM_FIRST)
        return find_given_first(j->data, j->options.first, row);
    glc_random random = glc_random_stream(j->options.seed, GLC_RANDOM_START, 0);
    glc_sampler sampler = {0};
    const glc_status status = glc_sampler_init(j->data->ctx, &j->data->rows, &sampler);
    if (status == GLC_OK) *row = glc_sampler_draw(&sampler, &random);
    free(sampler.segment_weights);
    return status;
}

static bool has_radius(const job *j) {
    return j->options.radius > 0 || j->options.k == 0;
}

static double length_to_center(const job *j, size_t row) {
    const glc_rows *rows = &j->data->rows;
    return glc_rule_length(
        rows->metric, glc_doubles_dist2(&j->data->doubles, rows, row, j->rows[j->nearest[row]]));
}

/* Floats cannot tell whether the radius is reached, so doubles do. If it is not, `next` becomes a
 * row beyond it. */
static glc_status decide_radius(job *j, size_t *next, double *radius) {
    const glc_rows *rows = &j->data->rows;
    GLC_TRY(glc_seeder_read(j->seeder, j->nearest, j->dist2));
    size_t farthest = *next;
    *radius = 0;
    for (size_t i = 0; i < rows->n; i++) {
        const double length = glc_weight(rows, i) > 0 ? length_to_center(j, i) : 0;
        if (length <= *radius) continue;
        *radius = length;
        farthest = i;
    }
    if (*radius <= j->goal) return GLC_OK;
    if (length_to_center(j, *next) <= j->goal) *next = farthest;
    if (j->dist2[*next] > glc_row_distance(rows, *next, glc_row(rows, *next))) return GLC_OK;
    if (!glc_metric_is_angular(rows->metric))
        return glc_rounding_refuse(j->data->rounding, "which rows are within the radius",
                                   "raise that");
    return glc_fail(
        j->data->ctx, GLC_ERR_DATA,
        "float32 cannot tell rows apart whose %s distance is %.2g; raise the radius to 1e-5",
        glc_metric_name(rows->metric), length_to_center(j, *next));
}

static bool is_in_doubt(const job *j, double radius) {
    const glc_rows *rows = &j->data->rows;
    return has_radius(j) && !glc_is_sparse(rows) && rows->metric != GLC_METRIC_RMSD &&
           fabs(radius - j->goal) <= glc_doubles_slack(&j->data->doubles, rows, radius);
}

static glc_status traverse(job *j, size_t first) {
    const glc_rows *rows = &j->data->rows;
    glc_farthest next = {.row = first};
    glc_copy_row(rows, first, j->center);
    do {
        j->rows[j->seeder->seeds->count] = next.row;
        GLC_TRY(glc_seeder_add(j->seeder, j->center));
        next = j->seeder->farthest;
        double radius = glc_rule_length(rows->metric, next.dist2);
        const bool in_doubt = is_in_doubt(j, radius);
        if (in_doubt) GLC_TRY(decide_radius(j, &next.row, &radius));
        glc_copy_row(rows, next.row, j->center);
        /* Under cosine, rounding may leave a row as far from itself as from its center. */
        j->exhausted = !in_doubt && next.dist2 <= glc_row_distance(rows, next.row, j->center);
        j->reached = radius <= j->goal;
        j->radius = ldexp(radius, glc_frame_length_exponent(&j->data->frame));
        GLC_TRY(glc_report(j->data->ctx, "choosing centers", j->seeder->seeds->count, j->most));
    } while (j->seeder->seeds->count < j->most && !j->reached && !j->exhausted);
    if (!has_radius(j) && j->seeder->seeds->count < j->most)
        return glc_rounding_check_distinct(j->data->rounding);
    return GLC_OK;
}

static void add_inertia(void *user, size_t first, size_t end) {
    enum { SEGMENT = GLC_MAX_SEGMENT_ROWS };
    job *j = user;
    glc_exact part = {{0}};
    for (size_t row = first; row < end; row += SEGMENT) {
        double terms[SEGMENT];
        const size_t count = glc_min(SEGMENT, end - row);
        for (size_t i = 0; i < count; i++)
            terms[i] = glc_weight(&j->data->rows, row + i) * j->dist2[row + i];
        glc_exact_add_terms(&part, terms, count);
    }
    glc_parallel_lock();
    glc_exact_add(&j->inertia, &part);
    glc_parallel_unlock();
}

static glc_status add_details(const job *j) {
    const size_t k = j->seeder->seeds->count;
    glc_kcenters_details *details =
        glc_result_add_details(j->data->ctx, j->result, sizeof *details + k * sizeof(uint64_t));
    if (!details) return GLC_ERR_MEMORY;
    uint64_t *rows = (uint64_t *)(details + 1);
    for (size_t c = 0; c < k; c++) rows[c] = glc_data_input_row(j->data, j->rows[c]);
    *details = (glc_kcenters_details){rows, j->radius};
    return GLC_OK;
}

static glc_status make_result(job *j) {
    glc_data *data = j->data;
    const size_t k = j->seeder->seeds->count;
    GLC_TRY(glc_result_create_for(data, k, &j->result));
    glc_full_result *result = j->result;
    memcpy(result->model.working_centers, j->seeder->seeds->centers,
           k * data->rows.d * sizeof(float));
    result->view.iterations = result->view.assignments = (uint32_t)k;
    result->view.converged = !has_radius(j) || j->exhausted || j->reached;
    GLC_TRY(add_details(j));
    GLC_TRY(glc_seeder_read(j->seeder, result->labels, j->dist2));
    glc_parallel_for(glc_threads_for(data->ctx, 4 * data->rows.n), data->rows.n, GLC_ANY_CHUNK,
                     add_inertia, j);
    return glc_result_complete(result, data, &j->inertia);
}

static void warn_of_shortfall(const job *j) {
    const glc_result *result = &j->result->view;
    if (!result->converged)
        glc_log(j->data->ctx, GLC_LOG_WARNING,
                "at the limit of k = %zu the radius is still %g, not %g", result->k, j->radius,
                j->options.radius);
    else if (result->k < j->options.k && j->options.radius == 0)
        glc_log(j->data->ctx, GLC_LOG_WARNING,
                "the data has only %zu distinct row%s%s, so k is %zu, not %u", result->k,
                result->k == 1 ? "" : "s", j->data->rows.weights ? " of positive weight" : "",
                result->k, j->options.k);
}

static glc_status run(job *j, size_t first) {
    glc_context *ctx = j->data->ctx;
    const double begun = glc_now();
    j->rows = glc_alloc(ctx, j->most, sizeof *j->rows);
    j->center = glc_alloc(ctx, j->data->rows.d, sizeof *j->center);
    j->dist2 = glc_alloc(ctx, j->data->rows.n, sizeof *j->dist2);
    j->nearest = glc_alloc(ctx, j->data->rows.n, sizeof *j->nearest);
    if (!j->rows || !j->center || !j->dist2 || !j->nearest) return GLC_ERR_MEMORY;
    GLC_TRY(glc_seeder_create(j->data->points, GLC_SEED_FARTHEST, j->most, &j->seeder));
    GLC_TRY(traverse(j, first));
    GLC_TRY(make_result(j));
    j->result->seconds =
        (glc_seconds){.fit = glc_now() - begun, .assign = -1, .readback = -1, .update = -1};
    warn_of_shortfall(j);
    return GLC_OK;
}

glc_status glc_kcenters(glc_data *data, const glc_kcenters_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    GLC_TRY(glc_data_check_finished(data));
    job j = {.data = data, .options = defaults};
    GLC_TRY(glc_options_read(data->ctx, &j.options, sizeof j.options, options));
    GLC_TRY(check_options(data, &j.options));
    j.most = j.options.k ? j.options.k : glc_min(data->rows.n, GLC_MAX_CLUSTERS);
    if (has_radius(&j)) GLC_TRY(glc_doubles_threshold(data, "radius", j.options.radius, &j.goal));
    size_t first = 0;
    GLC_TRY(choose_first(&j, &first));

    /* One pass for each center costs about a quarter of a k-means fit. A radius hides how many. */
    double upload_seconds = 0;
    if (!j.options.k) glc_data_add_work(data, (double)j.most / 30); /* every row may be a center */
    GLC_TRY(glc_data_enter_streaming(
        data, 1 + (j.options.k ? j.options.k : glc_min(j.most, 256)) / 4, &upload_seconds));
    const glc_status status = run(&j, first);
    glc_seeder_destroy(j.seeder);
    glc_engine_leave(data->ctx);
    free(j.rows);
    free(j.center);
    free(j.dist2);
    free(j.nearest);
    return glc_result_hand_over(status, GLC_ALGORITHM_KCENTERS, j.result, upload_seconds, out);
}
