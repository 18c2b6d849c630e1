#include "command/job/memberships.h"

#include "command/read/reread.h"
#include "command/runtime/library.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH_VALUES = 1 << 22 };

static size_t batch_rows(size_t rows, size_t width) {
    const size_t most = BATCH_VALUES / width;
    return rows < most ? rows : most;
}

memberships memberships_to(output *out, const settings *s, glc_context *ctx, const glc_model *model,
                           const char *path) {
    const array shares = {out, ARRAY_FLOAT32, 0, model->k, NULL, (unsigned)s->threads};
    return (memberships){shares, ctx, model, path, s->missing == GLC_MISSING_DROP, NULL};
}

bool memberships_append(const memberships *m, const glc_matrix *rows, glc_predict_options options,
                        io_error *error) {
    const size_t batch = batch_rows(rows->n, m->model->k);
    float *shares = malloc(batch * m->model->k * sizeof *shares);
    bool ok = shares || io_fail(error, "out of memory");
    for (size_t first = 0; ok && first < rows->n; first += batch, options.first_row += batch) {
        const glc_matrix part = matrix_part(rows, first, batch_rows(rows->n - first, m->model->k));
        const glc_status status =
            glc_predict_memberships(m->ctx, m->model, &part, &options, shares, NULL);
        ok = library_check(m->ctx, status, m->path, error) &&
             array_append(&m->table, shares, part.n, error);
    }
    free(shares);
    return ok;
}

bool memberships_write(memberships *m, const dataset *input, io_error *error) {
    glc_predict_options options;
    glc_predict_options_init(&options, sizeof options);
    options.missing = GLC_MISSING_DROP; /* a dropped row reads back as NaN */
    m->table.rows = input->rows;
    const size_t batch = batch_rows(input->rows, input->d);
    double *values = malloc(batch * input->d * sizeof *values);
    bool ok = (values || io_fail(error, "out of memory")) && array_begin(&m->table, error);
    for (size_t first = 0; ok && first < input->rows; first += batch) {
        const size_t n = batch_rows(input->rows - first, input->d);
        const glc_matrix rows = {values, n, input->d, 0, GLC_FLOAT64};
        options.first_row = first;
        ok = library_check(m->ctx, glc_data_read(input->data, first, n, values), m->path, error) &&
             memberships_append(m, &rows, options, error);
    }
    free(values);
    return ok && output_close(m->table.out, error);
}

/* The labels say which rows were dropped, since a missing weight does not show in the features. */
static bool append_kept(void *user, const table_batch *batch, size_t first, io_error *error) {
    const memberships *m = user;
    const glc_matrix *rows = &batch->features;
    double *values = malloc(rows->n * rows->d * sizeof *values);
    if (!values) return io_fail(error, "out of memory");
    glc_predict_options options;
    glc_predict_options_init(&options, sizeof options);
    options.first_row = first;
    for (size_t i = 0; i < rows->n; i++)
        for (size_t j = 0; j < rows->d; j++) {
            const double value = matrix_value(rows, i, j);
            values[i * rows->d + j] = m->labels[first + i] < 0 && m->drops ? NAN : value;
        }
    const glc_matrix kept = {values, rows->n, rows->d, 0, GLC_FLOAT64};
    const bool appended = memberships_append(m, &kept, options, error);
    free(values);
    return appended;
}

bool memberships_write_from_file(memberships *m, table *t, const glc_result *r, io_error *error) {
    m->table.rows = r->n;
    m->labels = r->labels;
    return array_begin(&m->table, error) && reread_batches(t, r->n, append_kept, m, error) &&
           output_close(m->table.out, error);
}
