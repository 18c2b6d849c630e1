/* One run of fuzzy c-means. */
#ifndef GLC_METHODS_FCM_LOOP_H
#define GLC_METHODS_FCM_LOOP_H

#include "library/data/data.h"
#include "library/engines/soft.h"
#include "library/methods/start/start.h"
#include "library/models/checkpoint/tape.h"

#include <glcluster/fcm.h>

typedef struct glc_fcm_run {
    glc_soft_plan plan;
    glc_components clusters;
    uint32_t iterations;
    bool converged;
} glc_fcm_run;

glc_soft_plan glc_fcm_plan(size_t d, size_t k, const glc_fcm_options *options);

/* Sets the plan and makes room for the clusters. Free `clusters.means`, after a failure too. */
glc_status glc_fcm_run_create(glc_data *data, size_t k, const glc_fcm_options *options,
                              glc_fcm_run *run);

/* The clusters, for a checkpoint. */
void glc_fcm_transfer_clusters(glc_tape tape, const glc_fcm_run *run);

/* The data is on an engine. */
glc_status glc_fcm_iterate(glc_data *data, const glc_fcm_options *options, const glc_start *start,
                           glc_fcm_run *run);

#endif
