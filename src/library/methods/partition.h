/* Centers and results for the methods that find labels alone. */
#ifndef GLC_METHODS_PARTITION_H
#define GLC_METHODS_PARTITION_H

#include "library/methods/result.h"

/* Writes the k clusters' weighted means of dense rows, at length 1 under an angular metric. Sums
 * run in row order, and so are the same everywhere. A negative label is in no cluster, and a
 * cluster without weight stays at a row of its own. */
glc_status glc_partition_means(glc_context *ctx, const glc_rows *rows, const int32_t *labels,
                               size_t k, float *means);

/* Sets the working centers from the result's labels, and measures the working inertia, with the
 * bits of one k-means update. A mean without direction stays at its cluster's first row. */
glc_status glc_partition_update(const glc_data *data, glc_full_result *result, glc_exact *inertia);

/* For dense rows without weights, on an engine, whose labels use all of 0..k - 1. The centers are
 * the clusters' means, at length 1 under an angular metric, and there is no model. It takes O(n d)
 * time and memory for any k. Sets `*out` as engines do. */
glc_status glc_result_of_partition(const glc_data *data, const int32_t *labels, size_t k,
                                   glc_full_result **out);

#endif
