/** Clustering a stream in bounded memory: feed rows as they come, and ask for clusters at any time.
 *
 *  The answers depend on the rows and the options alone: not on the engine, on how the rows were
 *  cut into calls, on earlier questions, or on a save and load in between. */
#ifndef GLCLUSTER_STREAM_H
#define GLCLUSTER_STREAM_H

#include <glcluster/result.h>

typedef struct glc_stream glc_stream;

/** How the past is summarized. The clusters are then k-means of the summaries. */
typedef enum glc_stream_method {
    GLC_STREAM_METHOD_STREAM = 0,   /* k-means reduces blocks to centers, level upon level */
    GLC_STREAM_METHOD_CLUSTREAM,    /* micro-clusters, with snapshots of the recent past */
    GLC_STREAM_METHOD_WINDOW,       /* the last rows themselves, refitted from the last centers */
    GLC_STREAM_METHOD_LOCAL_SEARCH, /* the same levels as STREAM, reduced by facility location */
    GLC_STREAM_METHOD_BIRCH         /* a tree of subclusters */
} glc_stream_method;

typedef struct glc_stream_options {
    size_t size;              /* set by init */
    glc_stream_method method; /* default GLC_STREAM_METHOD_STREAM */
    uint32_t k;               /* clusters, 1..GLC_MAX_CLUSTERS; default 8 */
    uint64_t block;    /* rows taken at a time; default 0, chosen by method. CluStream with 1 is the
                          point-at-a-time variant. For a window it is the step between fits. */
    uint64_t window;   /* window: its rows; default 10,000 */
    uint64_t horizon;  /* CluStream: a micro-cluster that has been idle for this many rows may be
                          deleted; default 0, never */
    double threshold;  /* BIRCH: a subcluster's greatest radius, in the input's units or the scaled
                          ones; default 0, the least that keeps the tree within bounds */
    uint32_t beta;     /* CluStream: micro-clusters for each cluster; default 10 */
    uint32_t restarts; /* of the fit that makes clusters of the summaries; default 10 */
    uint64_t seed;     /* default 0 */
} glc_stream_options;

GLC_API void glc_stream_options_init(glc_stream_options *options, size_t size);

/** Starts a stream of `d` columns. Its frame, scale and means for missing values come from a survey
 *  or else from the first 4,096 rows. `*out` is yours, for glc_stream_destroy(); NULL on failure.
 */
GLC_API glc_status glc_stream_create(glc_context *ctx, size_t d,
                                     const glc_data_options *data_options,
                                     const glc_stream_options *options, glc_stream **out);
GLC_API void glc_stream_destroy(glc_stream *stream);

/** For rows that can be read twice, under a scale or GLC_MISSING_MEAN: show the stream all that it
 *  is yet to be fed, and then end the survey. Bad rows are passed over. */
GLC_API glc_status glc_stream_survey(glc_stream *stream, const glc_matrix *rows,
                                     const double *weights);

/** A stream that has had fewer than 4,096 rows takes its scale and means from those and the
 * surveyed ones. An older one keeps its own, and fails with GLC_ERR_UNSUPPORTED if they will not
 * fit. */
GLC_API glc_status glc_stream_end_survey(glc_stream *stream);

/** Takes rows, with NULL or a weight for each. These failures leave the stream sound, and its
 * `rows` tells where it stopped:
 *
 *  - GLC_ERR_DATA at a bad row.
 *  - GLC_ERR_UNSUPPORTED at a row with which the scale or the means would no longer fit the rows so
 *    far. A window takes new ones instead.
 *  - GLC_ERR_CANCELED by the progress callback. The rows are taken all the same, and the next call
 *    catches up on the work.
 *
 *  After a failure of memory or of the engine the stream can only be destroyed. */
GLC_API glc_status glc_stream_feed(glc_stream *stream, const glc_matrix *rows,
                                   const double *weights);

/** Counts rows that the caller left out, so that `rows` stays the place in the input. */
GLC_API void glc_stream_skip(glc_stream *stream, uint64_t count);

typedef struct glc_stream_query {
    size_t size;      /* set by init */
    uint64_t horizon; /* CluStream: cluster at most this many of the latest rows, back to the oldest
                         snapshot among them or, if that leaves under half of them, to the one
                         before; default 0, all that is remembered */
    uint32_t k;       /* default 0, the stream's own */
    uint32_t summaries; /* 1 returns the summaries themselves, such as micro-clusters; default 0 */
    uint64_t quick;     /* 1 gives a rougher answer at once: the unfinished block is not summarized,
                           and the fit has one start and one iteration; default 0 */
} glc_stream_query;

GLC_API void glc_stream_query_init(glc_stream_query *query, size_t size);

/** A result's `details`. */
typedef struct glc_stream_details {
    const double *radii; /* k: each cluster's root mean squared distance */
} glc_stream_details;

/** The clusters so far. The result has no labels, but its model gives them; its `n` is the rows
 *  that it stands for, and its inertia is theirs, with each row in its summary's cluster. Fails
 *  with GLC_ERR_DATA before the first usable row.
 *  `*out` is yours, for glc_result_destroy(); NULL on failure. */
GLC_API glc_status glc_stream_clusters(glc_stream *stream, const glc_stream_query *query,
                                       glc_result **out);

/** Reorders `clusters`, an answer of this stream, so that they keep the numbers that they had among
 *  `earlier`, the centers of an earlier answer. The closest two of an old and a new center are
 *  paired first, and so on, so a cluster that has stayed in its place always keeps its number. Any
 *  further clusters take the next numbers; with fewer, the last old numbers go unused. The model
 *  is reordered too. O(k^2 d). */
GLC_API glc_status glc_stream_renumber(const glc_stream *stream, const glc_matrix *earlier,
                                       glc_result *clusters);

/** Read-only, and up to date. The library allocates it, so later versions may append fields. */
typedef struct glc_stream_info {
    size_t d;
    uint64_t rows;    /* fed or skipped so far */
    uint64_t dropped; /* of those, left out for a missing value or a weight of zero */
    uint64_t skipped; /* of those, counted by glc_stream_skip() */
    const glc_stream_options *options; /* with the block that was chosen */
    const char *const *names;          /* the rest are from glc_data_options */
    const uint32_t *numbers;
    glc_scale scale;
    glc_missing missing;
    const char *note;
} glc_stream_info;

/** Lives as long as the stream. */
GLC_API const glc_stream_info *glc_stream_describe(const glc_stream *stream);

/** A checkpoint: the whole state, written like glc_model_save(). 0 for a stream that failed. */
GLC_API size_t glc_stream_save(const glc_stream *stream, void *buffer, size_t capacity);

/** Goes on from a checkpoint, on any engine. Fails like glc_model_load(). */
GLC_API glc_status glc_stream_load(glc_context *ctx, const void *bytes, size_t size,
                                   glc_stream **out);

#endif
