/* A fit without sums, for a window: points of one chunk whose rows and count keep changing. Of
 * glc_compute_fit_ops it takes set_centers and destroy. */
#ifndef GLC_ENGINES_COMPUTE_LABELER_H
#define GLC_ENGINES_COMPUTE_LABELER_H

#include "library/engines/compute/compute.h"

glc_status glc_labeler_create(glc_points *window, const float *centers, size_t k, bool may_prune,
                              glc_fit **out);

bool glc_labeler_prunes(const glc_fit *labeler);

/* Where the results will be, a word for each row. */
typedef struct glc_labeled {
    const glc_buffer *labels, *limits;
} glc_labeled;

/* Queues the labeling of the window's present rows, and waits for nothing. */
glc_labeled glc_labeler_queue(glc_fit *labeler, bool with_limits);

/* Each center's total drift: a drift limit above it still proves its row's label. */
glc_status glc_labeler_read_drift(const glc_fit *labeler, float *total_drift);

#endif
