#include "command/job/subspaces.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/job/json_report.h"
#include "command/job/summary.h"
#include "command/runtime/library.h"
#include "command/write/array.h"

#include <math.h>
#include <stdlib.h>

typedef struct quantizer {
    const settings *settings;
    output *labels, *centers; /* NULL when not asked for */
    glc_context *ctx;
    dataset input;
    size_t count, width; /* the subspaces, and the columns of each */
    glc_matrix rows;     /* of `values` */
    char *values;
    double *weights; /* or NULL */
    glc_result **results;
    double fit_seconds;
} quantizer;

/* These speak of one clustering of all the columns. */
static const option_id unfit[] = {OPTION_MODEL,
                                  OPTION_ANNOTATE,
                                  OPTION_RECOLOR,
                                  OPTION_PLOT,
                                  OPTION_REPORT,
                                  OPTION_DISTANCES,
                                  OPTION_TOP,
                                  OPTION_TRUTH,
                                  OPTION_SAMPLE,
                                  OPTION_SHIFT,
                                  OPTION_PROFILE,
                                  OPTION_CHECKPOINT,
                                  OPTION_CHECKPOINT_EVERY,
                                  OPTION_RESUME,
                                  OPTION_END};

static bool refuse(const char *what, io_error *error) {
    return io_fail_usage(
        error, "%s cannot go with --subspaces; for that, fit one subspace, chosen by --columns",
        what);
}

static bool check_options(const settings *s, io_error *error) {
    for (const option_id *id = unfit; *id; id++)
        if (s->given[*id]) return refuse(option_table[*id].flag, error);
    if (s->k.is_range) return refuse("a range of -k", error);
    return start_method(s) != GLC_INIT_GIVEN || refuse("--init FILE", error);
}

static bool open_input(quantizer *q, output_set *outputs, io_error *error) {
    const settings *s = q->settings;
    if (!array_plan(outputs, "--labels", s->labels, &q->labels, error) ||
        !array_plan(outputs, "--centers", s->centers, &q->centers, error) ||
        !json_check_stdout(s, outputs, error) ||
        !output_check_input(outputs, s->operands[0], error) ||
        !dataset_open(&q->input, s->operands[0], dataset_options(s),
                      labeling_from(NULL, false, &s->table), error))
        return false;
    q->width = q->input.d / q->count;
    return q->input.d % q->count == 0 ||
           io_fail_usage(error,
                         "--subspaces is %zu, expected a number that divides the %s used in %s",
                         q->count, counted(q->input.d, "column").text, input_name(q->input.path));
}

static bool make_room(quantizer *q, size_t rows, bool is_weighted, io_error *error) {
    char *values = realloc(q->values, rows * matrix_row_bytes(&q->rows));
    if (!values) return io_fail(error, "out of memory");
    q->rows.values = q->values = values;
    if (!is_weighted) return true;
    double *weights = realloc(q->weights, rows * sizeof *weights);
    if (!weights) return io_fail(error, "out of memory");
    q->weights = weights;
    return true;
}

/* The rows are kept as they came, since each subspace chooses its own frame. */
static bool read_rows(quantizer *q, io_error *error) {
    size_t room = 0;
    for (table_batch batch; dataset_read(&q->input, &batch, error);) {
        const glc_matrix *from = &batch.features;
        if (from->n == 0) return table_check_unchanged(q->input.source, error);
        if (room == 0) q->rows = (glc_matrix){.d = from->d, .type = from->type};
        if (q->input.rows > room) {
            room = q->input.rows + room / 2;
            if (!make_room(q, room, batch.weights != NULL, error)) return false;
        }
        const size_t bytes = matrix_row_bytes(&q->rows);
        for (size_t i = 0; i < from->n; i++, q->rows.n++) {
            memcpy(q->values + q->rows.n * bytes,
                   (const char *)from->values + i * matrix_row_bytes(from), bytes);
            if (batch.weights && q->weights) q->weights[q->rows.n] = batch.weights[i];
        }
    }
    return false;
}

static bool fit_parts(quantizer *q, const glc_matrix *parts, const double *const *weights,
                      io_error *error) {
    const settings *s = q->settings;
    glc_data_options data;
    if (!dataset_data_options(&q->input, s, &data, error)) return false;
    if (data.categories) return refuse("a column of categories", error);
    data.names = NULL;
    data.numbers = NULL;
    data.missing = dataset_rule_for_batches(data.missing);
    const glc_kmeans_options options =
        start_kmeans_options(s, (uint32_t)s->k.first, &(start_file){0});
    const double start = console_clock();
    const glc_status status =
        glc_kmeans_many(q->ctx, parts, q->count, weights, &data, &options, q->results);
    q->fit_seconds = console_clock() - start;
    console_clear_progress();
    return library_check(q->ctx, status, q->input.path, error);
}

static bool fit(quantizer *q, io_error *error) {
    glc_matrix *parts = calloc(q->count, sizeof *parts);
    const double **weights = calloc(q->count, sizeof *weights);
    q->results = calloc(q->count, sizeof(glc_result *));
    bool ok = parts && weights && q->results;
    if (!ok) io_fail(error, "out of memory");
    const size_t bytes = matrix_row_bytes(&q->rows) / q->count;
    for (size_t m = 0; ok && m < q->count; m++) {
        parts[m] =
            (glc_matrix){q->values + m * bytes, q->rows.n, q->width, q->rows.d, q->rows.type};
        weights[m] = q->weights;
    }
    ok = ok && fit_parts(q, parts, weights, error);
    free(parts);
    free((void *)weights);
    return ok;
}

/* A row counts as dropped if any subspace left it out. */
static void count_missing(quantizer *q) {
    const bool fills = missing_is_filled(q->settings->missing);
    for (size_t i = 0; i < q->rows.n; i++) {
        size_t m = 0;
        while (m < q->count && q->results[m]->labels[i] >= 0) m++;
        q->input.dropped += m < q->count;
        for (size_t j = 0; fills && j < q->rows.d; j++)
            q->input.filled +=
                isnan(matrix_value(&q->rows, i, j)) && q->results[j / q->width]->labels[i] >= 0;
    }
}

static bool write_labels(const quantizer *q, io_error *error) {
    const array a = {q->labels, ARRAY_INT32, q->rows.n,
                     q->count,  NULL,        (unsigned)q->settings->threads};
    int32_t *codes = calloc(q->rows.n, q->count * sizeof *codes);
    if (!codes) return io_fail(error, "out of memory");
    for (size_t i = 0; i < q->rows.n; i++)
        for (size_t m = 0; m < q->count; m++) codes[i * q->count + m] = q->results[m]->labels[i];
    const bool written = array_write(&a, codes, error);
    free(codes);
    return written;
}

/* A subspace with fewer than k distinct rows repeats its last center, which then wins no tie. */
static bool write_centers(const quantizer *q, io_error *error) {
    const size_t k = (size_t)q->settings->k.first;
    const array a = {q->centers,
                     ARRAY_FLOAT64,
                     k,
                     q->rows.d,
                     q->input.has_header ? q->input.names : NULL,
                     (unsigned)q->settings->threads};
    double *centers = calloc(k, q->rows.d * sizeof *centers);
    if (!centers) return io_fail(error, "out of memory");
    for (size_t c = 0; c < k; c++)
        for (size_t m = 0; m < q->count; m++) {
            const glc_result *r = q->results[m];
            memcpy(centers + c * q->rows.d + m * q->width,
                   r->centers + (c < r->k ? c : r->k - 1) * q->width, q->width * sizeof *centers);
        }
    const bool written = array_write(&a, centers, error);
    free(centers);
    return written;
}

static double total_inertia(const quantizer *q) {
    double sum = 0;
    for (size_t m = 0; m < q->count; m++) sum += q->results[m]->inertia;
    return sum;
}

static json_t *json_of_quantizer(const quantizer *q) {
    json_t *fits = json_array();
    for (size_t m = 0; m < q->count; m++) {
        const glc_result *r = q->results[m];
        json_t *one = JSON_OBJECT_OF(
            {"k", json_of_count(r->k)}, {"engine", json_string(r->engine)},
            {"inertia", json_of_real(r->inertia)}, {"iterations", json_of_count(r->iterations)},
            {"converged", json_boolean(r->converged)}, {"hash", json_of_hash(glc_result_hash(r))});
        if (json_array_append_new(fits, one) == 0) continue;
        json_decref(fits);
        return NULL;
    }
    json_t *seconds =
        JSON_OBJECT_OF({"fit", json_real(q->fit_seconds)}, {"total", json_real(console_clock())});
    return json_merged(json_of_input(&q->input),
                       JSON_OBJECT_OF({"k", json_of_count(q->settings->k.first)},
                                      {"inertia", json_of_real(total_inertia(q))},
                                      {"subspaces", fits}, {"seconds", seconds}));
}

static void print_summary(FILE *to, const quantizer *q) {
    size_t converged = 0;
    const char *first = q->results[0]->engine;
    const char *last = q->results[q->count - 1]->engine;
    for (size_t m = 0; m < q->count; m++) converged += q->results[m]->converged;
    summary_print_input(to, &q->input, q->settings);
    fprintf(to, "Engine    %s", first);
    if (strcmp(first, last) != 0) fprintf(to, ", then %s", last);
    fprintf(to, "\nResult    %s of %s, with k = %s; inertia %.6g in all; %s converged\n",
            counted(q->count, "subspace").text, counted(q->width, "column").text,
            grouped(q->settings->k.first).text, total_inertia(q), grouped(converged).text);
    fprintf(to, "Time      %.3f s, of which fitting %.3f s\n", console_clock(), q->fit_seconds);
}

static bool report(quantizer *q, const output_set *outputs, io_error *error) {
    count_missing(q);
    if ((q->labels && !write_labels(q, error)) || (q->centers && !write_centers(q, error)))
        return false;
    if (q->settings->json) return json_print(json_of_quantizer(q), error);
    if (!q->settings->quiet) print_summary(output_set_stdout_user(outputs) ? stderr : stdout, q);
    return true;
}

bool subspaces_run(const settings *s, output_set *outputs, io_error *error) {
    quantizer q = {.settings = s, .count = (size_t)s->subspaces};
    const bool ok = check_options(s, error) && open_input(&q, outputs, error) &&
                    library_open(s, (glc_engine)s->engine, &q.ctx, error) && read_rows(&q, error) &&
                    fit(&q, error) && report(&q, outputs, error);
    for (size_t m = 0; q.results && m < q.count; m++) glc_result_destroy(q.results[m]);
    free(q.results);
    free(q.values);
    free(q.weights);
    dataset_close(&q.input);
    glc_context_destroy(q.ctx);
    return ok;
}
