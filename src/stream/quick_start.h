/* k-means++ in few passes over the rows, for the many small fits of a stream. */
#ifndef GLC_STREAM_QUICK_START_H
#define GLC_STREAM_QUICK_START_H

#include "cluster/start/start.h"
#include "stream/summary.h"

/* `masses` weigh the points. */
glc_status glc_start_quick(glc_points *points, const glc_mass *masses, glc_random *random,
                           glc_start *start);

#endif
