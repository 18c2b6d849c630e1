#include "command/profile/rows.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/read/reread.h"
#include "command/runtime/library.h"

#include <math.h>

enum { BLOCK_VALUES = 1 << 15 };

typedef struct walk {
    row_source source;
    bool has_noise;
    double *row;
    row_visitor visit;
    void *user;
} walk;

uint64_t rows_of_noise(const glc_result *r) {
    uint64_t placed = r->dropped;
    for (size_t c = 0; c < r->k; c++) placed += r->sizes[c];
    return placed < r->n ? r->n - placed : 0;
}

/* Noise is labeled -1 too, and only the data set tells the two apart. */
static bool is_dropped(const walk *w, size_t index) {
    const glc_result *r = w->source.result;
    if (r->labels[index] >= 0) return false;
    if (!w->has_noise) return true;
    return r->dropped > 0 &&
           (glc_data_read(w->source.input->data, index, 1, w->row) != GLC_OK || isnan(w->row[0]));
}

static bool visit_batch(void *user, const table_batch *batch, size_t first, io_error *error) {
    const walk *w = user;
    const glc_matrix *x = &batch->features;
    const glc_result *r = w->source.result;
    console_progress("describing", (double)first / (double)r->n, counted(first, "row").text);
    for (size_t i = 0; i < x->n; i++) {
        if (is_dropped(w, first + i)) continue;
        labeled_row row = {first + i, i, r->labels[first + i],
                           batch->weights ? batch->weights[i] : 1, w->row};
        if (x->type == GLC_FLOAT64)
            row.values = (const double *)x->values + i * (x->stride ? x->stride : x->d);
        else
            for (size_t j = 0; j < x->d; j++) w->row[j] = matrix_value(x, i, j);
        if (!w->visit(w->user, &row, error)) return false;
    }
    return true;
}

static bool visit_data(walk *w, io_error *error) {
    const size_t n = w->source.result->n;
    const size_t d = w->source.input->d;
    const size_t step = 1 + BLOCK_VALUES / d;
    double *values = calloc(step * d, sizeof *values);
    bool ok = values || io_fail(error, "out of memory");
    for (size_t first = 0; ok && first < n; first += step) {
        const size_t count = n - first < step ? n - first : step;
        const table_batch block = {.features = {values, count, d, 0, GLC_FLOAT64}};
        ok = (glc_data_read(w->source.input->data, first, count, values) == GLC_OK ||
              io_fail(error, "cannot read the rows back to describe the clusters")) &&
             visit_batch(w, &block, first, error);
    }
    free(values);
    return ok;
}

bool rows_visit(row_source source, row_visitor visit, void *user, io_error *error) {
    const bool has_noise = !source.sample && rows_of_noise(source.result) > 0;
    walk w = {source, has_noise, calloc(source.input->d, sizeof *w.row), visit, user};
    if (!w.row) return io_fail(error, "out of memory");
    bool ok = false;
    if (source.sample)
        ok = visit_batch(&w, &(table_batch){.features = *source.sample}, 0, error);
    else if (source.from_table)
        ok = reread_batches(source.input->source, source.result->n, visit_batch, &w, error);
    else
        ok = visit_data(&w, error);
    free(w.row);
    console_clear_progress();
    return ok;
}
