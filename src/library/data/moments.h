/* Column means and variances from exact sums, so that they depend on no order and cancel nothing.
 */
#ifndef GLC_DATA_MOMENTS_H
#define GLC_DATA_MOMENTS_H

#include "library/core/rows.h"

typedef struct glc_moments {
    double mean, variance; /* without weights; the variance divides by n */
} glc_moments;

/* `*out` is d moments, for free(), after a failure too. The ranks have `total` rows in all. */
glc_status glc_column_moments(glc_context *ctx, const glc_rows *rows, size_t total,
                              glc_moments **out);

#endif
