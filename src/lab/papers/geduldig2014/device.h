/* The thesis's k-means on the GPU, by the shaders of shaders/geduldig2014. */
#ifndef GLC_LAB_PAPERS_GEDULDIG2014_DEVICE_H
#define GLC_LAB_PAPERS_GEDULDIG2014_DEVICE_H

#include "lab/papers/geduldig2014/corpus.h"

#include <glcluster/context.h>

/* Who adds up the new centers: the host's sequential loop, or an invocation for each of these. */
typedef enum strategy { ON_HOST, PER_DOCUMENT, PER_CENTER, PER_DIMENSION } strategy;

typedef struct design {
    layout layout;
    strategy strategy;
} design;

/* Seconds, over all iterations. An update on the host includes its transfers. */
typedef struct phases {
    double upload, assign, update;
} phases;

/* Iterates from `centers`, and leaves there and in `labels` those of the last iteration. The
 * context's engine must be compute. */
glc_status device_kmeans(glc_context *ctx, const corpus *c, design plan, size_t iterations,
                         int32_t *centers, int32_t *labels, phases *seconds);

#endif
