/* The result of a method that finds labels alone. */
#ifndef GLC_CLUSTER_PARTITION_H
#define GLC_CLUSTER_PARTITION_H

#include "cluster/result.h"

/* For dense rows without weights, on an engine, whose labels use all of 0..k - 1. The centers are
 * the clusters' means, at length 1 under an angular metric, and there is no model. It takes O(n d)
 * time and memory for any k. Sets `*out` as engines do. */
glc_status glc_result_of_partition(const glc_data *data, const int32_t *labels, size_t k,
                                   glc_full_result **out);

#endif
