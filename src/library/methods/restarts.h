/* What the methods that start and stop as k-means does have in common. */
#ifndef GLC_METHODS_RESTARTS_H
#define GLC_METHODS_RESTARTS_H

#include "library/data/data.h"
#include "library/methods/start/start.h"
#include "library/models/checkpoint/journal.h"

#include <glcluster/kmeans.h>

/* Of the options, it reads k, init, start, restarts, max_iter and tol. */
glc_status glc_restarts_check(const glc_data *data, const glc_kmeans_options *options);

/* How many runs are worth making: one, with a note, from a start that is not random. */
uint32_t glc_restarts_count(const glc_data *data, glc_init init, uint32_t restarts);

/* For a checkpoint: how many of the runs are over, and what the result says of the best. */
void glc_restarts_transfer(glc_tape tape, uint32_t *done, uint32_t runs, uint32_t wanted,
                           glc_result *result);

/* Warns if a completed result has fewer clusters than were wanted, or fails if that is for rows
 * that rounding has made equal. */
glc_status glc_check_missing_clusters(const glc_data *data, uint32_t wanted,
                                      const glc_result *result);

#endif
