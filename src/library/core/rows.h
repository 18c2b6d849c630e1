/* Working rows: float32 values in the rule's range, as the engines receive them. */
#ifndef GLC_CORE_ROWS_H
#define GLC_CORE_ROWS_H

#include "library/core/context.h"
#include "library/core/store.h"

#include <glcluster/data.h>

/* Every value is a multiple of 2^low, and at most 2^high in magnitude. */
typedef struct glc_range {
    int low, high;
} glc_range;

/* Dense, or sparse: then `x` holds only the non-zeros, row i's from starts[i] to starts[i + 1],
 * with their ascending `columns` beside them. Sparse rows are always under the cosine metric. */
typedef struct glc_rows {
    const float *x;
    const float *weights; /* NULL: all 1 */
    size_t n, d, stride;
    glc_range x_range; /* always takes in 1.0, the coordinate whose sum is a cluster's weight */
    glc_range weight_range; /* {0, 0} without weights */
    glc_metric metric;
    const size_t *starts;    /* n + 1; NULL when dense */
    const uint32_t *columns; /* NULL when dense */
} glc_rows;

static inline bool glc_is_sparse(const glc_rows *rows) {
    return rows->starts != NULL;
}

/* For dense rows alone. */
static inline const float *glc_row(const glc_rows *rows, size_t i) {
    return rows->x + i * rows->stride;
}

/* glc_store_pace(), for a thread that is about to pass `count` rows. */
static inline void glc_pace_rows(const glc_rows *rows, size_t count) {
    glc_store_pace(count * rows->d * sizeof(float));
}

/* The values that a row of either form stores. */
typedef struct glc_entries {
    const float *values;
    const uint32_t *columns; /* NULL: 0 to count - 1 */
    size_t count;
} glc_entries;

static inline glc_entries glc_row_entries(const glc_rows *rows, size_t i) {
    if (!glc_is_sparse(rows)) return (glc_entries){glc_row(rows, i), NULL, rows->d};
    const size_t first = rows->starts[i];
    return (glc_entries){rows->x + first, rows->columns + first, rows->starts[i + 1] - first};
}

static inline size_t glc_entry_column(const glc_entries *entries, size_t e) {
    return entries->columns ? entries->columns[e] : e;
}

/* Writes all d values of a row of either form. */
void glc_copy_row(const glc_rows *rows, size_t i, float *dense);

/* The rule, under the rows' metric, from a row of either form to a dense center. */
float glc_row_distance(const glc_rows *rows, size_t i, const float *center);

static inline double glc_weight(const glc_rows *rows, size_t i) {
    return rows->weights ? rows->weights[i] : 1.0;
}

/* The shortcuts' error bounds are proven for Euclidean distance alone. */
static inline bool glc_may_prune_rows(const glc_context *ctx, const glc_rows *rows) {
    return glc_may_prune(ctx) && rows->metric == GLC_METRIC_EUCLIDEAN;
}

/* Groups of four dimensions: a row's texels. */
static inline size_t glc_groups(const glc_rows *rows) {
    return glc_div_up(rows->d, 4);
}

/* The range of a product of one value from each range. */
static inline glc_range glc_range_product(glc_range a, glc_range b) {
    return (glc_range){a.low + b.low, a.high + b.high};
}

/* Finds the range of n x d values and 1.0. False if one is NaN or outside the rule's range. */
bool glc_find_range(const glc_context *ctx, const float *x, size_t n, size_t d, size_t stride,
                    glc_range *range);

/* Finds rows->x_range as glc_find_range() does, with its answer in `*in_range`. The same pass finds
 * the dense rows' bounding box: d least values, then d greatest, which are infinite without rows.
 */
glc_status glc_find_range_and_box(glc_context *ctx, glc_rows *rows, float *box, bool *in_range);

/* The least and the greatest value of each column; n > 0. */
void glc_find_extremes(const float *x, size_t n, size_t d, size_t stride, float *low, float *high);

/* A point amid the rows: each column's median over a few of them, which outliers leave alone. */
void glc_find_middle(const glc_rows *rows, float *middle);

#endif
