/* Each cluster's exact sums of weight x coordinate and of weight, changed by many threads at once.
 */
#ifndef GLC_ENGINES_SHARED_CLUSTER_SUMS_H
#define GLC_ENGINES_SHARED_CLUSTER_SUMS_H

#include "library/core/exact/sums.h"

typedef struct glc_cluster_sums glc_cluster_sums;

glc_status glc_cluster_sums_create(glc_context *ctx, const glc_rows *rows, size_t k,
                                   glc_cluster_sums **out);
void glc_cluster_sums_destroy(glc_cluster_sums *sums);

/* Moves a row between clusters; a negative one is none. */
void glc_cluster_sums_move(glc_cluster_sums *sums, unsigned thread, size_t row, int32_t from,
                           int32_t to);

/* The rest need the moves to be over. */
size_t glc_cluster_sums_count_empty(const glc_cluster_sums *sums);

/* Writes k x (d + 1) sums, each as the nearest double. */
void glc_cluster_sums_read(glc_cluster_sums *sums, double *values);
void glc_cluster_sums_read_exactly(glc_cluster_sums *sums, glc_sum_form form, uint32_t *table);

/* Sets the centers of clusters that have weight to their means. True if any changed. */
bool glc_cluster_sums_update(glc_cluster_sums *sums, float *centers);

#endif
