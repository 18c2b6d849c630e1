#include "library/data/sparse.h"

#include "library/core/distance/sphere.h"
#include "library/core/options.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static glc_status check_starts(glc_context *ctx, const glc_sparse_matrix *x, uint64_t first_row) {
    for (size_t i = 0; i < x->n; i++)
        if (x->starts[i + 1] < x->starts[i] || x->starts[i + 1] - x->starts[i] > x->d)
            return glc_fail(ctx, GLC_ERR_ARGUMENT,
                            "row %" PRIu64 " starts at entry %zu and the next at %zu, expected 0 "
                            "to %zu entries later",
                            first_row + i + 1, x->starts[i], x->starts[i + 1], x->d);
    if (x->starts[x->n] == x->starts[0] || (x->columns && x->values)) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT, "the sparse matrix has entries, but `%s` is NULL",
                    x->columns ? "values" : "columns");
}

glc_status glc_sparse_check(glc_context *ctx, const glc_sparse_matrix *x, uint64_t first_row) {
    if (!x) return glc_fail(ctx, GLC_ERR_ARGUMENT, "the data is NULL, expected a sparse matrix");
    if (x->d < 1 || x->d > GLC_MAX_SPARSE_COLUMNS)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "there are %zu columns, expected 1..%d", x->d,
                        GLC_MAX_SPARSE_COLUMNS);
    GLC_TRY(glc_options_check_enum(ctx, "the matrix's type", x->type, GLC_FLOAT64));
    if (x->n > INT32_MAX)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "there are %zu rows, expected fewer than 2^31",
                        x->n);
    if (x->n == 0) return GLC_OK;
    if (!x->starts) return glc_fail(ctx, GLC_ERR_ARGUMENT, "the sparse matrix's `starts` is NULL");
    return check_starts(ctx, x, first_row);
}

static glc_status check_columns(glc_context *ctx, const glc_sparse_source *source, size_t i) {
    const glc_sparse_matrix *x = source->x;
    const uint64_t row = source->first_row + i + 1;
    for (size_t e = x->starts[i]; e < x->starts[i + 1]; e++) {
        if (x->columns[e] >= x->d)
            return glc_fail(ctx, GLC_ERR_DATA,
                            "row %" PRIu64 " has the column index %u, expected 0..%zu", row,
                            x->columns[e], x->d - 1);
        if (e > x->starts[i] && x->columns[e] <= x->columns[e - 1])
            return glc_fail(ctx, GLC_ERR_DATA,
                            "row %" PRIu64 " has the column index %u after %u; sort each row's "
                            "entries, and add up those of one column",
                            row, x->columns[e], x->columns[e - 1]);
    }
    return GLC_OK;
}

static glc_status read_values(glc_context *ctx, const glc_sparse_source *source, size_t i,
                              double *values, bool *kept) {
    const glc_sparse_matrix *x = source->x;
    const bool drops = source->missing == GLC_MISSING_DROP;
    *kept = !(drops && source->weights && isnan(source->weights[i]));
    for (size_t e = x->starts[i]; e < x->starts[i + 1]; e++) {
        const double value =
            x->type == GLC_FLOAT64 ? ((const double *)x->values)[e] : ((const float *)x->values)[e];
        *values++ = value;
        if (isfinite(value)) continue;
        *kept = false;
        if (isinf(value) || !drops)
            return glc_fail(ctx, GLC_ERR_DATA, "row %" PRIu64 ", %s: %g is not a finite number",
                            source->first_row + i + 1,
                            glc_frame_label(source->frame, x->columns[e]).text, value);
    }
    return GLC_OK;
}

/* Keeps those of the values behind the last row that are not zero, as one more row. */
static void keep_row(const glc_sparse_matrix *x, size_t i, glc_sparse_store *store, size_t *kept) {
    size_t end = store->starts[*kept];
    const float *unit = store->values + end;
    for (size_t e = x->starts[i]; e < x->starts[i + 1]; e++, unit++) {
        if (*unit == 0) continue;
        store->values[end] = *unit;
        store->columns[end++] = x->columns[e];
    }
    store->sources[*kept] = i;
    store->starts[++*kept] = end;
}

static glc_status copy_rows(glc_context *ctx, const glc_sparse_source *source, double *values,
                            glc_sparse_store *store, size_t *kept) {
    const glc_sparse_matrix *x = source->x;
    for (size_t i = 0; i < x->n; i++) {
        bool whole = false;
        GLC_TRY(check_columns(ctx, source, i));
        GLC_TRY(read_values(ctx, source, i, values, &whole));
        float *unit = store->values + store->starts[*kept];
        if (!whole) continue;
        if (glc_normalize(values, x->starts[i + 1] - x->starts[i], unit))
            keep_row(x, i, store, kept);
        else
            store->zero_rows++;
    }
    return GLC_OK;
}

glc_status glc_sparse_normalize(glc_context *ctx, const glc_sparse_source *source,
                                glc_sparse_store *store, glc_rows *rows) {
    const glc_sparse_matrix *x = source->x;
    const size_t entries = x->n ? x->starts[x->n] - x->starts[0] : 0;
    *store = (glc_sparse_store){.starts = glc_alloc(ctx, x->n + 1, sizeof *store->starts),
                                .columns = glc_alloc(ctx, entries, sizeof *store->columns),
                                .values = glc_alloc(ctx, entries, sizeof *store->values),
                                .sources = glc_alloc(ctx, x->n, sizeof *store->sources)};
    if (!store->starts || !store->columns || !store->values || !store->sources)
        return GLC_ERR_MEMORY;
    *rows = (glc_rows){.x = store->values,
                       .d = x->d,
                       .metric = GLC_METRIC_COSINE,
                       .starts = store->starts,
                       .columns = store->columns};
    double *values = glc_alloc(ctx, x->d, sizeof *values);
    if (!values) return GLC_ERR_MEMORY;
    const glc_status status = copy_rows(ctx, source, values, store, &rows->n);
    free(values);
    (void)glc_find_range(ctx, rows->x, rows->starts[rows->n], 1, 1, &rows->x_range);
    return status;
}

void glc_sparse_store_free(glc_sparse_store *store) {
    free(store->starts);
    free(store->columns);
    free(store->values);
    free(store->sources);
}
