/* The paper's serial join, SA: nested loops on one thread, stage by stage. An arrival scans one
 * window, and only its matches scan the next. */
#ifndef GLC_LAB_PAPERS_JIANG2014_SERIAL_H
#define GLC_LAB_PAPERS_JIANG2014_SERIAL_H

#include "lab/papers/jiang2014/streams.h"

/* Of the first `arrivals`. */
answer serial_join(const streams *in, size_t arrivals);

#endif
