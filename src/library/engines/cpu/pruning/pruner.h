/* Assignment that measures only what could change a label, with the labels of the plain kernels.
 * It keeps one float for each row, and O(k d) beside. */
#ifndef GLC_ENGINES_CPU_PRUNING_PRUNER_H
#define GLC_ENGINES_CPU_PRUNING_PRUNER_H

#include "library/engines/shared/cluster_sums.h"

typedef struct glc_pruner glc_pruner;

/* Whether pruning is allowed, and the job large enough to repay its bookkeeping. */
bool glc_pruner_suits(const glc_context *ctx, const glc_rows *rows, size_t k);

/* The pruner will keep `labels` and `sums` in step. Destroy it even if this fails. */
glc_status glc_pruner_create(glc_context *ctx, const glc_rows *rows, size_t k, int32_t *labels,
                             glc_cluster_sums *sums, glc_pruner **out);
void glc_pruner_destroy(glc_pruner *pruner);

/* Labels each row with its nearest center, and returns how many moved. */
uint64_t glc_pruner_assign(glc_pruner *pruner, const float *centers);

/* For a row whose label someone else has changed. */
void glc_pruner_forget(glc_pruner *pruner, size_t row);

#endif
