#include "command/job/nearest.h"

#include "command/base/numbers.h"
#include "command/read/reread.h"
#include "command/runtime/library.h"

#include <stdlib.h>

enum { BATCH_VALUES = 1 << 22 };

const char *nearest_flag(const settings *s) {
    if (s->given[OPTION_TOP]) return "--top";
    return s->distances ? "--distances" : NULL;
}

bool nearest_plan(nearest *n, const settings *s, const char *labels, output_set *outputs,
                  io_error *error) {
    const size_t top = (size_t)s->top;
    const unsigned threads = (unsigned)s->threads;
    *n = (nearest){.clusters = {NULL, ARRAY_INT32, 0, top, NULL, threads},
                   .distances = {NULL, ARRAY_FLOAT64, 0, top, NULL, threads},
                   .flag = nearest_flag(s),
                   .count = top ? (uint32_t)top : 1};
    if (s->given[OPTION_TOP] && top == 0)
        return io_fail_usage(error, "--top is 0, expected 1 or more");
    if (top && !labels && !s->distances)
        return io_fail_usage(
            error, "--top needs --labels or --distances, to which it writes the nearest centers");
    return array_plan(outputs, "--labels", top ? labels : NULL, &n->clusters.out, error) &&
           array_plan(outputs, "--distances", s->distances, &n->distances.out, error);
}

static bool begin(array *a, size_t rows, io_error *error) {
    a->rows = rows;
    return !a->out || (rows ? array_begin(a, error) : array_begin_uncounted(a, error));
}

bool nearest_begin(nearest *n, glc_context *ctx, const glc_model *model, const char *path,
                   size_t rows, io_error *error) {
    if (!n->flag) return true;
    n->ctx = ctx;
    n->model = model;
    n->path = path;
    if (n->count > model->k)
        return io_fail_usage(error, "--top is %u, but the model has only %s", (unsigned)n->count,
                             counted(model->k, "cluster").text);
    /* A model without such distances is refused before anything is written. */
    const glc_matrix none = {.d = model->d};
    const glc_status status =
        glc_predict_nearest(ctx, model, &none, NULL, n->count, NULL, NULL, NULL);
    return library_check(ctx, status, NULL, error) && begin(&n->clusters, rows, error) &&
           begin(&n->distances, rows, error);
}

bool nearest_append(const nearest *n, const glc_matrix *rows, glc_predict_options options,
                    io_error *error) {
    if (!n->flag) return true;
    const size_t most = BATCH_VALUES / n->count;
    const size_t batch = rows->n < most ? rows->n : most;
    int32_t *clusters = malloc(batch * n->count * sizeof *clusters);
    double *distances = malloc(batch * n->count * sizeof *distances);
    bool ok = (clusters && distances) || io_fail(error, "out of memory");
    for (size_t first = 0; ok && first < rows->n; first += batch, options.first_row += batch) {
        const glc_matrix part =
            matrix_part(rows, first, rows->n - first < batch ? rows->n - first : batch);
        const glc_status status = glc_predict_nearest(n->ctx, n->model, &part, &options, n->count,
                                                      clusters, distances, NULL);
        ok = library_check(n->ctx, status, n->path, error) &&
             (!n->clusters.out || array_append(&n->clusters, clusters, part.n, error)) &&
             (!n->distances.out || array_append(&n->distances, distances, part.n, error));
    }
    free(clusters);
    free(distances);
    return ok;
}

static bool end(array *a, size_t rows, io_error *error) {
    if (!a->out) return true;
    if (a->rows) return output_close(a->out, error);
    a->rows = rows;
    return array_end_uncounted(a, error);
}

bool nearest_end(nearest *n, size_t rows, io_error *error) {
    return end(&n->clusters, rows, error) && end(&n->distances, rows, error);
}

static bool append_fitted(void *user, const table_batch *batch, size_t first, io_error *error) {
    const nearest *n = user;
    const glc_predict_options options = dataset_predict_options(n->model->missing, first);
    return nearest_append(n, &batch->features, options, error);
}

bool nearest_write(nearest *n, glc_context *ctx, const dataset *input, const glc_result *r,
                   io_error *error) {
    return nearest_begin(n, ctx, r->model, input->path, r->n, error) &&
           reread_batches(input->source, r->n, append_fitted, n, error) &&
           nearest_end(n, r->n, error);
}
