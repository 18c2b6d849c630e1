/* The same join by the library, which takes the arrivals in batches. */
#ifndef GLC_LAB_PAPERS_JIANG2014_LIBRARY_H
#define GLC_LAB_PAPERS_JIANG2014_LIBRARY_H

#include "lab/papers/jiang2014/streams.h"

#include <glcluster/context.h>

/* Of all arrivals. `seconds` leaves out making the join and filling its windows. */
glc_status library_join(glc_context *ctx, const streams *in, answer *out, double *seconds);

#endif
