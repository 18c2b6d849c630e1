/* Which kernels a fit runs, and in what shapes, given the data and the device's limits. */
#ifndef GLC_ENGINES_COMPUTE_PLAN_H
#define GLC_ENGINES_COMPUTE_PLAN_H

#include "library/engines/compute/lists.h"

typedef struct glc_plan {
    size_t page_clusters;
    glc_sum_form sums;
    GLuint assign, list_moves, accumulate, divide, own_distance;
    size_t assign_rows; /* that one workgroup takes */
    glc_list_shape moves;
} glc_plan;

/* Whether an invocation can keep whole rows in its registers. */
static inline bool glc_fits_registers(const glc_compute *compute) {
    return compute->groups <= 16;
}

/* Only the pages and `assign`, which spares compiling the rest. */
glc_status glc_plan_labeling(const glc_compute *compute, size_t k, glc_plan *plan);
glc_status glc_plan_fit(const glc_compute *compute, size_t k, glc_plan *plan);

#endif
