#include "library/engines/cpu/columns.h"

#include "library/core/distance/rule.h"
#include "library/engines/seeder.h"
#include "library/os/os.h"

enum { STRIP = 8, SEGMENT = GLC_MAX_SEGMENT_ROWS, ALIGNMENT = 64 };

/* One coordinate of a strip's rows. */
typedef float floats GLC_VECTOR(STRIP * sizeof(float));

static size_t floats_to_boundary(const float *memory) {
    return -(uintptr_t)memory % ALIGNMENT / sizeof *memory;
}

float *glc_columns_create(glc_context *ctx, const glc_rows *rows) {
    const size_t d = rows->d;
    float *memory = glc_alloc(ctx, (rows->n + STRIP) * d + ALIGNMENT, sizeof *memory);
    if (!memory) return NULL;
    float *columns = memory + floats_to_boundary(memory);
    for (size_t i = 0; i < rows->n; i++)
        for (size_t j = 0; j < d; j++)
            columns[(i / STRIP * d + j) * STRIP + i % STRIP] = glc_row(rows, i)[j];
    return memory;
}

GLC_INLINE floats greater(floats a, floats b) {
    return (floats)((GLC_BITS_OF(a) & (a > b)) | (GLC_BITS_OF(b) & ~(a > b)));
}

GLC_INLINE floats join(glc_metric metric, floats a, floats b) {
    return metric == GLC_METRIC_CHEBYSHEV ? greater(a, b) : a + b;
}

GLC_INLINE floats add_term(glc_metric metric, floats lane, floats x, float c) {
    const floats center = {c, c, c, c, c, c, c, c};
    return join(metric, lane, GLC_RULE_TERM(metric, x, center));
}

/* The rule, with a vector for each of its four lanes. */
GLC_INLINE void measure_by(glc_metric metric, const floats *x, size_t count, const float *c,
                           size_t d, float *dist2) {
    const floats zero = {0};
    for (size_t first = 0; first < count; first += STRIP, x += d) {
        floats a[4] = {zero, zero, zero, zero};
        size_t j = 0;
        for (; j + 4 <= d; j += 4)
            for (size_t lane = 0; lane < 4; lane++)
                a[lane] = add_term(metric, a[lane], x[j + lane], c[j + lane]);
        for (size_t lane = 0; lane < 3; lane++)
            if (j + lane < d) a[lane] = add_term(metric, a[lane], x[j + lane], c[j + lane]);
        const floats sum = join(metric, join(metric, a[0], a[1]), join(metric, a[2], a[3]));
        *(floats *)(dist2 + first) = glc_metric_is_angular(metric) ? greater(1 - sum, zero) : sum;
    }
}

GLC_WIDE static void measure(const glc_rows *rows, const float *strips, size_t count,
                             const float *center, float *dist2) {
    const floats *x = (const floats *)strips;
    if (glc_metric_is_angular(rows->metric))
        measure_by(GLC_METRIC_COSINE, x, count, center, rows->d, dist2);
    else if (rows->metric == GLC_METRIC_MANHATTAN)
        measure_by(GLC_METRIC_MANHATTAN, x, count, center, rows->d, dist2);
    else if (rows->metric == GLC_METRIC_CHEBYSHEV)
        measure_by(GLC_METRIC_CHEBYSHEV, x, count, center, rows->d, dist2);
    else
        measure_by(GLC_METRIC_EUCLIDEAN, x, count, center, rows->d, dist2);
}

/* A thread gets the same rows in every sweep, and may find them in its cache. */
void glc_columns_sweep(const glc_points *points, const float *columns, const glc_sweep *sweep) {
    const glc_rows *rows = points->rows;
    const float *strips = columns + floats_to_boundary(columns);
#pragma omp parallel for num_threads(glc_threads_for(points->ctx, rows->n * rows->d))              \
    schedule(static)
    for (size_t first = 0; first < rows->n; first += SEGMENT) {
        _Alignas(ALIGNMENT) float dist2[SEGMENT];
        const glc_block block = {first, glc_min(SEGMENT, rows->n - first), glc_thread_index(),
                                 .dist2 = dist2};
        measure(rows, strips + first * rows->d, block.count, sweep->centers, dist2);
        sweep->visit(sweep->user, &block);
    }
}
