/* What the raster and cpu engines share. Both only measure distances; labels, sums and seeding
 * state live on the host, and are written once, here, over two kinds of sweep. */
#ifndef GLC_ENGINES_SHARED_HOST_H
#define GLC_ENGINES_SHARED_HOST_H

#include "library/engines/distances.h"
#include "library/engines/engine.h"
#include "library/engines/seeder.h"

/* A run of rows, handed over by one of several threads at once. */
typedef struct glc_block {
    size_t first, count;
    unsigned thread;       /* below the context's thread count */
    const int32_t *labels; /* from a nearest sweep */
    const float *dist2;    /* from a distance sweep, */
    size_t center;         /* to this center */
} glc_block;

typedef struct glc_sweep {
    const float *centers;
    size_t k;
    void (*visit)(void *user, const glc_block *block);
    void *user;
    double measure_seconds, readback_seconds; /* out: the engine's own share of the time */
} glc_sweep;

typedef struct glc_host_points {
    glc_points base;
    bool reads_back;
    bool prunes; /* a fit may leave `nearest` aside, and assign by cpu/pruner.h */
    /* Visits every row once, with its nearest center. */
    glc_status (*nearest)(glc_points *points, glc_sweep *sweep);
    /* Visits every segment of GLC_MAX_SEGMENT_ROWS rows once for each center, in their order, with
     * its distances. At most GLC_MAX_CANDIDATES centers. */
    glc_status (*distances)(glc_points *points, glc_sweep *sweep);
} glc_host_points;

glc_status glc_host_nearest(glc_points *points, const float *centers, size_t k, int32_t *labels);
extern const glc_fit_ops glc_host_fit_ops;
/* Such a fit's own labels, for as long as it lives. */
const int32_t *glc_host_fit_labels(const glc_fit *fit);

#endif
