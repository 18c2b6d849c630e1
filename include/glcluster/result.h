/** What an algorithm returns. */
#ifndef GLCLUSTER_RESULT_H
#define GLCLUSTER_RESULT_H

#include <glcluster/model.h>

/** Seconds spent, over all restarts. A part that the engine cannot tell apart is negative. */
typedef struct glc_seconds {
    double upload;   /* 0 when the rows were already on the engine */
    double init;     /* choosing starts */
    double fit;      /* iterations, inertia and fetching the labels */
    double assign;   /* part of fit: finding nearest centers */
    double readback; /* part of fit: labels coming back from the stencil buffer */
    double update;   /* part of fit: sums and new centers */
} glc_seconds;

/** Read-only. The library allocates it, so later versions may append fields. */
typedef struct glc_result {
    size_t n;              /* input rows, dropped ones too */
    size_t d;              /* columns */
    size_t k;              /* clusters: fewer than asked when there are fewer distinct rows */
    size_t dropped;        /* rows left out for a missing value or for having no direction */
    const int32_t *labels; /* n, from 0; -1 is a dropped row, or noise. NULL from a stream,
                              and on ranks other than 0. */
    const double *centers; /* k x d, row-major, in the input's units */
    const uint64_t *sizes; /* k row counts */
    double inertia;        /* the sum of weight x squared distance to the center, or x (1 - cos) */
    uint32_t iterations;   /* of the restart that won */
    uint32_t assignments;  /* assignment steps, over all restarts */
    bool converged;        /* false when max_iter ended the run */
    const char *engine;    /* "raster", "compute" or "cpu" */
    const char *renderer;  /* the GPU, or the processor's instruction set and threads */
    const glc_seconds *seconds;
    /* For glc_predict() and glc_model_save(); lives as long as the result. NULL where the centers
     * do not decide the labels: from hierarchical clustering, DBSCAN, CAST and flocking. */
    const glc_model *model;
    glc_algorithm algorithm;
    const void *details; /* a glc_NAME_details for GLC_ALGORITHM_NAME; NULL from k-means */
    /* Bytes of rows that this rank sent to its GPU in turns, since not all of them could stay. */
    uint64_t streamed_bytes;
} glc_result;

/** A hash of the labels and centers, in O(n + k d): equal results have equal hashes anywhere. */
GLC_API uint64_t glc_result_hash(const glc_result *result);

/** A result may outlive its data set and its context. */
GLC_API void glc_result_destroy(glc_result *result);

#endif
