/* The tail as host points: the GPU labels its rows, and a host fit keeps their labels and sums.
 *
 * With pruning, the host also keeps each row's drift limit (docs/internals/pruning.md), and sends
 * only the rows whose drift limit no longer exceeds their center's total drift. */
#ifndef GLC_ENGINES_BLOCKS_TAIL_H
#define GLC_ENGINES_BLOCKS_TAIL_H

#include "library/engines/blocks/feed.h"
#include "library/engines/compute/fit.h"
#include "library/engines/shared/sweeps.h"

typedef struct glc_tail {
    glc_host_points host; /* has the nearest sweep alone */
    glc_blocks *blocks;
    glc_compute_fit *labeler; /* of the window; it keeps no sums */
    size_t run_rows, runs;    /* a run is one thread's piece of a block */
    size_t *sent_before;      /* runs + 1: this sweep's rows to send, in the runs before each */

    const int32_t *labels; /* the fit's, where sweeps prune; else NULL */
    float *limits, *total_drift;
    uint16_t *places; /* for each slot and row in it: that row's place in its run */
    unsigned poor_sweeps;
} glc_tail;

/* `*tail` must not move. Close it after a failure too. */
glc_status glc_tail_open(glc_blocks *blocks, const float *centers, size_t k, bool may_prune,
                         glc_tail *tail);
void glc_tail_close(glc_tail *tail);

/* Lets sweeps pass over proven rows, if the labeler makes drift limits. `labels` are what the
 * sweeps' visitor keeps, and start as -1. */
glc_status glc_tail_prune(glc_tail *tail, const int32_t *labels);

/* Call it before the visitor's labels are set from outside. */
void glc_tail_forget_changed(glc_tail *tail, const int32_t *labels);

#endif
