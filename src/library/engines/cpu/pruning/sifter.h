/* One thread's part of a pruned assignment: finds the rows whose label could have changed, and
 * measures each against the centers that could have taken it. */
#ifndef GLC_ENGINES_CPU_PRUNING_SIFTER_H
#define GLC_ENGINES_CPU_PRUNING_SIFTER_H

#include "library/engines/cpu/pruning/drift.h"
#include "library/engines/cpu/pruning/neighbors.h"
#include "library/engines/shared/cluster_sums.h"

enum { GLC_MAX_TIERS = 10 };

/* What the threads share. They write only their own rows' labels and expiries, and the sums. */
typedef struct glc_bounds {
    const glc_rows *rows;
    size_t k;
    int32_t *labels;
    float *expiry;
    glc_cluster_sums *sums;
    glc_filter filter;
    glc_drift drift;
    int32_t *every_center;    /* 0 to k - 1 */
    bool with_triage;         /* otherwise an expired row meets all centers */
    glc_neighbors *neighbors; /* NULL where triage could never pay */
    size_t most_neighbors;    /* that a row meets; whole patches */
    float stale;  /* no two centers have come closer by more since the lists were made */
    size_t tiers; /* tier t is the GLC_PATCH_CENTERS << t centers that moved most */
} glc_bounds;

typedef struct glc_sifter glc_sifter;

typedef struct glc_sifter_tally {
    uint64_t expired, moved; /* rows */
    uint64_t spared;         /* centers that expired rows did not meet */
} glc_sifter_tally;

/* For free(). NULL means GLC_ERR_MEMORY. */
glc_sifter *glc_sifter_create(glc_context *ctx, const glc_bounds *bounds, unsigned thread);

/* Lends its working memory between assignments. */
const glc_strip *glc_sifter_strip(const glc_sifter *sifter);

/* Rows that were taken are labeled by the time of the finish. */
void glc_sifter_take(glc_sifter *sifter, size_t first, size_t count);
glc_sifter_tally glc_sifter_finish(glc_sifter *sifter);

#endif
