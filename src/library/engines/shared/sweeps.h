/* Sweeps: an engine that only measures distances hands them to the host, a block of rows at a time.
 * Labels, sums and seeding state then live on the host, and are written once, in this folder. */
#ifndef GLC_ENGINES_SHARED_SWEEPS_H
#define GLC_ENGINES_SHARED_SWEEPS_H

#include "library/engines/distances.h"
#include "library/engines/engine.h"
#include "library/engines/seeder.h"
#include "library/engines/shared/cluster_sums.h"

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

/* An engine's own way to assign, which skips the rows whose bounds prove their labels. */
typedef struct glc_pruner glc_pruner;
typedef struct glc_pruner_ops {
    /* The pruner will keep `labels` and `sums` in step. `*out` stays NULL where it would not pay.
     */
    glc_status (*create)(glc_context *ctx, const glc_rows *rows, const float *centers, size_t k,
                         int32_t *labels, glc_cluster_sums *sums, glc_pruner **out);
    void (*destroy)(glc_pruner *pruner);
    /* Labels each row with its nearest center, and returns how many moved. */
    uint64_t (*assign)(glc_pruner *pruner, const float *centers);
    /* Drops the bound of a row whose label was set from outside. */
    void (*forget)(glc_pruner *pruner, size_t row);
} glc_pruner_ops;

typedef struct glc_host_points {
    glc_points base;
    bool reads_back;
    const glc_pruner_ops *pruning; /* or NULL */
    /* Visits every row once, with its nearest center. */
    glc_status (*nearest)(glc_points *points, glc_sweep *sweep);
    /* Visits every segment of GLC_MAX_SEGMENT_ROWS rows once for each center, in their order, with
     * its distances. At most GLC_MAX_CANDIDATES centers. */
    glc_status (*distances)(glc_points *points, glc_sweep *sweep);
} glc_host_points;

/* Hands the labels of all rows to a sweep's visitor. */
void glc_sweep_labels(const glc_points *points, const glc_sweep *sweep, const int32_t *labels);

glc_status glc_host_nearest(glc_points *points, const float *centers, size_t k, int32_t *labels);
extern const glc_fit_ops glc_host_fit_ops;
/* Such a fit's own labels, for as long as it lives. */
const int32_t *glc_host_fit_labels(const glc_fit *fit);

/* The design of Drobiazko and Oberemchuk 2012 and of Geduldig 2014: the GPU assigns, the labels
 * come back, and the host's threads keep the sums. These points serve only for fits, and own
 * nothing. */
typedef struct glc_hybrid {
    glc_host_points host;
    glc_points *device;
} glc_hybrid;

glc_hybrid glc_hybrid_over(glc_points *device);

#endif
