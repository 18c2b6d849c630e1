#include "library/data/matrix.h"

#include "library/core/options.h"

#include <string.h>

glc_status glc_check_columns(glc_context *ctx, size_t d) {
    if (d >= 1 && d <= GLC_MAX_COLUMNS) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT, "there are %zu columns, expected 1..%d", d,
                    GLC_MAX_COLUMNS);
}

glc_status glc_matrix_check(glc_context *ctx, const glc_matrix *x, const char *what) {
    if (!x || (!x->values && x->n > 0))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "%s is NULL, expected a matrix", what);
    GLC_TRY(glc_check_columns(ctx, x->d));
    GLC_TRY(glc_options_check_enum(ctx, "the matrix's type", x->type, GLC_FLOAT64));
    if (glc_matrix_stride(x) < x->d)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "%s has stride %zu, expected 0 or at least %zu",
                        what, x->stride, x->d);
    if (x->n > (uint64_t)1 << 40)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "%s has %zu rows, expected at most 2^40", what,
                        x->n);
    return GLC_OK;
}

void glc_matrix_read_row(const glc_matrix *x, size_t row, double *values) {
    const size_t start = row * glc_matrix_stride(x);
    if (x->type == GLC_FLOAT64) {
        memcpy(values, (const double *)x->values + start, x->d * sizeof *values);
        return;
    }
    for (size_t j = 0; j < x->d; j++) values[j] = ((const float *)x->values)[start + j];
}
