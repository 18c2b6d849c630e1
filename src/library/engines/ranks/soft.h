/* Fuzzy c-means and mixtures over ranks. As in ranks.h, sums are those of all rows and the same on
 * every rank, and labels and shares are the rank's own. */
#ifndef GLC_ENGINES_RANKS_SOFT_H
#define GLC_ENGINES_RANKS_SOFT_H

#include "library/engines/fuzzy.h"
#include "library/engines/mixer.h"

extern const glc_fuzzy_ops glc_ranks_fuzzy_ops;
extern const glc_mixer_ops glc_ranks_mixer_ops;

/* glc_fuzzy_survey(), with the totals of all ranks. */
glc_status glc_ranks_survey(glc_context *ctx, const glc_rows *rows, const glc_fuzzy_plan *plan,
                            const float *clusters, int32_t *labels, glc_fuzzy_totals *totals);

#endif
