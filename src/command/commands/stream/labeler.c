/* Rows are held for a batch, so that they are labelled by clusters that could take them into
 * account. A file is cut into batches by its rows alone, and only a slow pipe cuts them short.
 *
 * A fit costs far more than a batch of labels. So the clusters are fitted again only when the rows
 * since the last fit amount to a quarter of its rows, or their squared distances to a quarter of
 * its inertia. The first keeps the fits few, and the second notices a new cluster at once. */
#include "command/commands/stream/labeler.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/commands/stream/answer.h"
#include "command/job/annotation.h"
#include "command/job/bad_rows.h"
#include "command/runtime/library.h"
#include "command/write/array.h"
#include "library/os/command/file.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH_ROWS = 4096, FEWEST_BATCH_ROWS = 16, STALE = 4 };

/* A pipe is slow once it has kept rows waiting for this many seconds. */
static const double patience = 0.1;

struct labeler {
    array labels; /* labels.out is NULL when they are not wanted */
    output *annotated;
    cell_writer annotation;
    size_t capacity, count; /* of the rows held */
    double *values;         /* all NaN for a row that gets -1 */
    double *weights, *distances;
    int32_t *found;
    uint64_t *sizes; /* the labels given, for each cluster */
    cell_store text;
    span *cells;        /* scratch for one row */
    double cost;        /* of the rows labelled */
    uint64_t cost_from; /* since the answer for so many rows */
    bool is_pipe, is_slow;
    double waited;
};

bool labeler_plan(stream_run *r, io_error *error) {
    const settings *s = r->settings;
    if (!s->labels && !s->annotate) return true;
    labeler *l = r->labeler = calloc(1, sizeof *l);
    if (!l) return io_fail(error, "out of memory");
    l->labels = (array){.type = ARRAY_INT32, .threads = 1};
    l->is_pipe = os_argument_info(s->operands[0], OS_STDIN).kind != OS_PLAIN;
    r->wants_cells |= s->annotate != NULL;
    return array_plan(r->outputs, "--labels", s->labels, &l->labels.out, error) &&
           annotation_plan(r->outputs, s->annotate, &l->annotated, error);
}

/* A method that forgets must still remember a row when it is labelled. */
static size_t batch_rows(const glc_stream_options *o) {
    const uint64_t remembered = o->method == GLC_STREAM_METHOD_WINDOW ? o->window : o->horizon;
    const uint64_t usual = o->k > BATCH_ROWS / 8 ? 8 * (uint64_t)o->k : BATCH_ROWS;
    if (remembered == 0 || remembered / STALE > usual) return (size_t)usual;
    return remembered / STALE > FEWEST_BATCH_ROWS ? (size_t)remembered / STALE : FEWEST_BATCH_ROWS;
}

bool labeler_begin(stream_run *r, io_error *error) {
    labeler *l = r->labeler;
    if (!l) return true;
    l->capacity = batch_rows(r->info->options);
    l->text.width = table_column_count(r->input.source) + 1;
    l->values = malloc(l->capacity * r->input.d * sizeof *l->values);
    l->weights = malloc(l->capacity * sizeof *l->weights);
    l->distances = malloc(l->capacity * sizeof *l->distances);
    l->found = malloc(l->capacity * sizeof *l->found);
    l->cells = malloc(l->text.width * sizeof *l->cells);
    l->sizes = calloc(r->info->options->k, sizeof *l->sizes);
    if (!l->sizes || !l->values || !l->weights || !l->distances || !l->found || !l->cells)
        return io_fail(error, "out of memory");
    return (!l->labels.out || array_begin_uncounted(&l->labels, error)) &&
           (!l->annotated ||
            annotation_begin(&l->annotation, l->annotated, r->input.source, error));
}

size_t labeler_room(const stream_run *r) {
    return r->labeler ? r->labeler->capacity - r->labeler->count : SIZE_MAX;
}

static void clear_row(const stream_run *r, size_t row) {
    for (size_t j = 0; j < r->input.d; j++) r->labeler->values[row * r->input.d + j] = NAN;
}

bool labeler_hold(stream_run *r, const chunk *p, size_t first, size_t n, bool usable,
                  io_error *error) {
    labeler *l = r->labeler;
    const size_t d = r->input.d;
    for (size_t i = first; l && i < first + n; i++, l->count++) {
        const bool has_values = usable && !p->tags[i].is_bad;
        l->weights[l->count] = has_values && p->weights ? p->weights[i] : has_values;
        if (l->weights[l->count] > 0)
            for (size_t j = 0; j < d; j++)
                l->values[l->count * d + j] = matrix_value(&p->rows, i, j);
        else
            clear_row(r, l->count);
        if (!l->annotated) continue;
        const span *cells = cell_store_get(&p->text, i, l->cells);
        if (!cell_store_add(&l->text, cells, l->cells[l->text.width - 1], error)) return false;
    }
    return true;
}

static glc_predict_options predict_options(const stream_run *r) {
    return dataset_predict_options(r->info->missing, 0);
}

/* Rows that have been taken get their labels even after an interrupt. */
static glc_status predict(stream_run *r, const glc_matrix *rows) {
    const glc_predict_options options = predict_options(r);
    const double cancel_after = r->cancel_after;
    const double start = console_clock();
    r->cancel_after = INFINITY;
    const glc_status status = glc_predict_nearest(r->ctx, r->clusters->model, rows, &options, 1,
                                                  r->labeler->found, r->labeler->distances, NULL);
    r->cancel_after = cancel_after;
    r->fit_seconds += console_clock() - start;
    return status;
}

static bool is_stale(const stream_run *r, size_t n) {
    labeler *l = r->labeler;
    if (l->cost_from != r->answered_rows) l->cost = 0;
    l->cost_from = r->answered_rows;
    for (size_t i = 0; i < n; i++)
        if (l->found[i] >= 0) l->cost += l->weights[i] * l->distances[i] * l->distances[i];
    return r->info->rows > r->answered_rows &&
           (STALE * (r->info->rows - r->answered_rows) >= r->clusters->n ||
            STALE * l->cost > r->clusters->inertia);
}

/* Under --resume, the rows that an earlier run skipped as too far come again. */
static void clear_refused_rows(const stream_run *r, const glc_matrix *rows) {
    for (size_t i = 0; i < rows->n; i++) {
        const glc_matrix rest = matrix_part(rows, i, rows->n - i);
        i += bad_row_find(r->ctx, r->clusters->model, &rest, predict_options(r));
        if (i < rows->n) clear_row(r, i);
    }
}

static glc_status find_labels(stream_run *r, const glc_matrix *rows) {
    glc_status status = r->clusters ? predict(r, rows) : GLC_ERR_DATA;
    if (status == GLC_OK ? !is_stale(r, rows->n) : status != GLC_ERR_DATA) return status;
    status = r->clusters ? answer_update(r) : answer_insist(r);
    if (status != GLC_OK && status != GLC_ERR_DATA && status != GLC_ERR_CANCELED) return status;
    if (!r->clusters) { /* there has been no usable row */
        for (size_t i = 0; i < rows->n; i++) r->labeler->found[i] = -1;
        return GLC_OK;
    }
    status = predict(r, rows);
    if (status != GLC_ERR_DATA) return status;
    clear_refused_rows(r, rows);
    return predict(r, rows);
}

static bool annotate(const stream_run *r, size_t n, io_error *error) {
    labeler *l = r->labeler;
    for (size_t i = 0; i < n; i++) {
        const span *cells = cell_store_get(&l->text, i, l->cells);
        if (!annotation_append_row(&l->annotation, r->input.source, cells, l->found[i], error))
            return false;
    }
    l->text.rows = 0;
    return cell_flush(&l->annotation, error);
}

bool labeler_flush(stream_run *r, io_error *error) {
    labeler *l = r->labeler;
    if (!l || l->count == 0) return true;
    const glc_matrix rows = {l->values, l->count, r->input.d, 0, GLC_FLOAT64};
    l->count = 0;
    l->waited = 0;
    l->labels.rows += rows.n;
    if (!library_check(r->ctx, find_labels(r, &rows), r->input.path, error)) return false;
    for (size_t i = 0; i < rows.n; i++)
        if (l->found[i] >= 0) l->sizes[l->found[i]]++;
    console_clear_progress();
    return (!l->labels.out || array_append(&l->labels, l->found, rows.n, error)) &&
           (!l->annotated || annotate(r, rows.n, error));
}

bool labeler_keep_up(stream_run *r, double waited, io_error *error) {
    labeler *l = r->labeler;
    if (!l || !l->is_pipe || l->count == 0) return true;
    l->waited += waited;
    l->is_slow |= l->waited >= patience;
    return !l->is_slow || labeler_flush(r, error);
}

/* The counts can be compared only if the final clusters stand for just the rows labelled. */
static void warn_of_outdated_labels(const stream_run *r) {
    const glc_result *c = r->clusters;
    uint64_t labelled = 0;
    uint64_t surplus = 0;
    for (size_t i = 0; i < c->k; i++) {
        const uint64_t size = r->labeler->sizes[i];
        labelled += size;
        surplus += size > c->sizes[i] ? size - c->sizes[i] : 0;
    }
    if (labelled != c->n || labelled < BATCH_ROWS || 10 * surplus < labelled) return;
    console_warningf("%s: the clusters moved while the rows came, as they do in a sorted table, so "
                     "%s or more now belong to another cluster than their label says. 'glcluster "
                     "predict' with this run's --model labels all rows by the final clusters",
                     input_name(r->input.path), counted(surplus, "row").text);
}

bool labeler_end(stream_run *r, io_error *error) {
    labeler *l = r->labeler;
    if (!l) return true;
    if (!labeler_flush(r, error)) return false;
    warn_of_outdated_labels(r);
    return (!l->labels.out || array_end_uncounted(&l->labels, error)) &&
           (!l->annotated || annotation_end(&l->annotation, error));
}

void labeler_free(stream_run *r) {
    labeler *l = r->labeler;
    if (!l) return;
    cell_writer_free(&l->annotation);
    cell_store_free(&l->text);
    free(l->values);
    free(l->weights);
    free(l->distances);
    free(l->found);
    free(l->sizes);
    free(l->cells);
    free(l);
}
