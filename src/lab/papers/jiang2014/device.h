/* The paper's join on the GPU, an arrival at a time, by shaders/jiang2014/probe.comp. */
#ifndef GLC_LAB_PAPERS_JIANG2014_DEVICE_H
#define GLC_LAB_PAPERS_JIANG2014_DEVICE_H

#include "lab/papers/jiang2014/streams.h"

#include <glcluster/context.h>

enum { LONGEST_WINDOW = 1000 }; /* it has one workgroup, and an invocation for each tuple */

/* Seconds, over all arrivals. Transfers go both ways. */
typedef struct phases {
    double transfer, kernel;
} phases;

/* Of the first `arrivals`. The context's engine must be compute. */
glc_status device_join(glc_context *ctx, const streams *in, size_t arrivals, answer *out,
                       phases *seconds);

#endif
