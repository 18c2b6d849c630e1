/* k-means++ in few passes over the rows, for the many small fits of a stream. */
#ifndef GLC_METHODS_STREAM_QUICK_START_H
#define GLC_METHODS_STREAM_QUICK_START_H

#include "library/methods/start/start.h"
#include "library/methods/stream/summary.h"

/* `masses` weigh the points. */
glc_status glc_start_quick(glc_points *points, const glc_mass *masses, glc_random *random,
                           glc_start *start);

#endif
