/* Assignment that measures only what could change a label, with the labels of the plain kernels.
 * What it keeps for the rows is smaller than they are. */
#ifndef GLC_ENGINES_CPU_PRUNING_PRUNER_H
#define GLC_ENGINES_CPU_PRUNING_PRUNER_H

#include "library/engines/shared/sweeps.h"

/* Whether pruning is allowed, and the job large enough to repay its bookkeeping. */
bool glc_pruner_suits(const glc_context *ctx, const glc_rows *rows, size_t k);

extern const glc_pruner_ops glc_cpu_pruner_ops;

#endif
