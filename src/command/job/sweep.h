/* -k 2:12: the fits of several k, side by side, and the best of them. */
#ifndef GLC_COMMAND_JOB_SWEEP_H
#define GLC_COMMAND_JOB_SWEEP_H

#include "command/job/scores.h"

#include <glcluster/result.h>

typedef struct sweep_step {
    size_t k; /* as asked for */
    uint32_t iterations;
    bool converged;
    uint64_t hash;
    scores scores;
} sweep_step;

/* All zero is no sweep. */
typedef struct sweep {
    sweep_step *steps; /* by rising k */
    size_t count, best;
    bool by_own;        /* the method's criterion */
    bool by_silhouette; /* or else by Calinski-Harabasz */
} sweep;

void sweep_note_unused_criterion(const settings *s);

bool sweep_create(sweep *w, const settings *s, io_error *error);

/* Records the steps from the last to the first, and says whether this one is the best so far. Ties
 * go to the smaller k. */
bool sweep_record(sweep *w, size_t step, const glc_result *result, const scores *judged);

/* The score that chooses, with its value at a recorded step. */
score_entry sweep_criterion(const sweep *w, size_t step);

/* False if a handicap, or the Calinski-Harabasz score, has overruled a better score. */
bool sweep_has_best_score(const sweep *w);

void sweep_free(sweep *w);

#endif
