/* The design of Drobiazko and Oberemchuk 2012 and of Geduldig 2014: the GPU assigns, the labels
 * come back, and the host's threads keep the sums. */
#ifndef GLC_ENGINES_SHARED_HYBRID_H
#define GLC_ENGINES_SHARED_HYBRID_H

#include "library/engines/shared/sweeps.h"

/* Points that serve only for fits. They own nothing. */
typedef struct glc_hybrid {
    glc_host_points host;
    glc_points *device;
} glc_hybrid;

glc_hybrid glc_hybrid_over(glc_points *device);

#endif
