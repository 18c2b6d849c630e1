#include "data/moments.h"

#include "engine/cpu/kernels.h"

enum { BAND = 128 }; /* columns at a time, so that a thread's counters fit its stack */

typedef struct band_sums {
    uint64_t values[(BAND + 4) * GLC_MAX_DIGITS];
    uint64_t squares[(BAND + 4) * GLC_MAX_DIGITS];
} band_sums;

/* n^2 variance = n sum(x^2) - sum(x)^2, which is exact in integers. */
static glc_moments moments_of(const glc_exact *sum, const glc_exact *squares, size_t n) {
    glc_exact count = {{0}};
    glc_exact_add_scaled(&count, (int64_t)n, 0);
    glc_exact spread = glc_exact_multiply(squares, &count);
    const glc_exact sum_squared = glc_exact_multiply(sum, sum);
    glc_exact_subtract(&spread, &sum_squared);
    return (glc_moments){glc_exact_to_double(sum) / (double)n,
                         glc_exact_to_double(&spread) / (double)n / (double)n};
}

static void band_moments(const glc_context *ctx, const glc_rows *rows, size_t first, size_t count,
                         glc_moments *moments) {
    const glc_digits plain = glc_digits_for(rows->x_range, rows->n);
    const glc_digits squared =
        glc_digits_for(glc_range_product(rows->x_range, rows->x_range), rows->n);
    band_sums total = {{0}, {0}};
#pragma omp parallel num_threads(glc_threads_for(ctx, 4 * rows->n * count))
    {
        band_sums part = {{0}, {0}};
#pragma omp for nowait
        for (size_t i = 0; i < rows->n; i++) {
            ctx->kernels->add_row(&plain, part.values, glc_row(rows, i) + first, count, 1);
            ctx->kernels->add_squares(&squared, part.squares, glc_row(rows, i) + first, count);
        }
#pragma omp critical(glc_moments)
        for (size_t i = 0; i < GLC_COUNT(total.values); i++) {
            total.values[i] += part.values[i];
            total.squares[i] += part.squares[i];
        }
    }
    for (size_t j = 0; j < count; j++) {
        const glc_exact sum = glc_digits_value(&plain, total.values, j);
        const glc_exact squares = glc_digits_value(&squared, total.squares, j);
        moments[j] = moments_of(&sum, &squares, rows->n);
    }
}

glc_status glc_column_moments(glc_context *ctx, const glc_rows *rows, glc_moments **out) {
    glc_moments *moments = *out = glc_alloc(ctx, rows->d, sizeof *moments);
    if (!moments) return GLC_ERR_MEMORY;
    for (size_t first = 0; first < rows->d; first += BAND)
        band_moments(ctx, rows, first, glc_min(BAND, rows->d - first), moments + first);
    return GLC_OK;
}
