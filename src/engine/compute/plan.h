/* Which kernels a fit runs, and in what shapes, given the data and the device's limits. */
#ifndef GLC_ENGINE_COMPUTE_PLAN_H
#define GLC_ENGINE_COMPUTE_PLAN_H

#include "engine/compute/compute.h"

typedef struct glc_plan {
    size_t page_clusters;
    size_t sum_words; /* 32-bit words in each exact sum, */
    int sum_low;      /* which counts units of 2^sum_low */
    GLuint assign, accumulate, count_empty, divide, own_distance;
    size_t assign_rows;     /* that one workgroup takes, */
    size_t accumulate_rows; /* likewise, */
    size_t bands;           /* in each of this many bands of columns */
} glc_plan;

glc_status glc_plan_fit(const glc_compute *compute, size_t k, glc_plan *plan);

#endif
