/* Exact column quartiles, which depend on no order and need no copy of the rows. */
#ifndef GLC_DATA_QUARTILES_H
#define GLC_DATA_QUARTILES_H

#include "library/core/rows.h"

/* Without weights, and interpolated between the two nearest values as NumPy does by default. */
typedef struct glc_quartiles {
    double lower, median, upper;
} glc_quartiles;

/* Of the dense rows of all ranks, in O(n d). NaN is passed over, and a column of nothing else has
 * quartiles of NaN. `*out` is d of them, for free(), after a failure too. */
glc_status glc_column_quartiles(glc_context *ctx, const glc_rows *rows, glc_quartiles **out);

#endif
