/** Sliding-window joins over streams whose tuples have probabilities: push arrivals, and hear of
 *  the results through a callback.
 *
 *      select * from R, S, T where R.a = S.d and abs(S.e - T.f) <= 0.5 window 1000
 *
 *  An arrival meets, in each other stream of a query, the last `window` tuples that arrived before
 *  it. Results come by arrival, then by query, then by partners in the order of `from`, oldest
 *  first. They depend neither on the engine nor on how the arrivals were cut into calls.
 *
 *  Values compare exactly, as in SQLite: numbers by value whatever their type, numbers before text,
 *  and text by bytes. No comparison with a missing value holds. Under abs(), doubles subtract as
 * the decimals that they print as, so 0.3 and 0.4 are exactly 0.1 apart. */
#ifndef GLCLUSTER_JOIN_H
#define GLCLUSTER_JOIN_H

#include <glcluster/context.h>

#define GLC_MAX_JOIN_WAYS 4     /* streams in one query */
#define GLC_MAX_JOIN_STREAMS 16 /* in all queries together */
#define GLC_MAX_JOIN_QUERIES 64
#define GLC_MAX_JOIN_WINDOW 16777216

typedef struct glc_join glc_join;

typedef enum glc_join_type {
    GLC_JOIN_TYPE_MISSING = 0,
    GLC_JOIN_TYPE_INTEGER,
    GLC_JOIN_TYPE_UNSIGNED,
    GLC_JOIN_TYPE_REAL, /* NaN is taken as missing */
    GLC_JOIN_TYPE_TEXT,
    GLC_JOIN_TYPE_MIXED /* of a column only */
} glc_join_type;

typedef struct glc_join_value {
    glc_join_type type;
    uint32_t length; /* of text, in bytes; text needs no terminator, but comes back with one */
    union {
        int64_t integer;
        uint64_t unsigned_integer;
        double real;
        const char *text;
    };
} glc_join_value;

/** A stream's name and columns. Its probability is not among them. */
typedef struct glc_join_stream {
    const char *name;
    const char *const *columns;
    size_t column_count;
} glc_join_stream;

typedef struct glc_join_result {
    uint64_t arrival; /* the one that completed it, counted from 0 over all streams */
    uint64_t tuples[GLC_MAX_JOIN_WAYS]; /* in the order of `from`; each stream counts from 0 */
    double probability;                 /* the tuples' product, in that order */
    size_t query;
} glc_join_result;

/** Receives the next results, on the calling thread. It must not use OpenGL, and of the library
 *  only glc_join_get() and glc_join_describe(). Returning false ends the join with
 *  GLC_ERR_CANCELED. */
typedef bool (*glc_join_fn)(void *user, const glc_join *join, const glc_join_result *results,
                            size_t count);

typedef struct glc_join_options {
    size_t size;            /* set by init */
    glc_join_fn results;    /* default NULL, which only counts */
    void *user;             /* passed to it */
    double min_probability; /* results below it are neither reported nor counted; default 0 */
    uint32_t batch;         /* most arrivals that wait for the engine; default 0, chosen */
    uint32_t page;          /* most results held at a time for each query; default 0, chosen */
} glc_join_options;

GLC_API void glc_join_options_init(glc_join_options *options, size_t size);

/** Starts the queries over empty windows. Everything passed is copied. A query that cannot be
 *  understood fails with GLC_ERR_ARGUMENT. `*out` is yours, for glc_join_destroy(); NULL on
 *  failure. */
GLC_API glc_status glc_join_create(glc_context *ctx, const glc_join_stream *streams,
                                   size_t stream_count, const char *const *queries,
                                   size_t query_count, const glc_join_options *options,
                                   glc_join **out);

/** Drops the arrivals that still wait, so flush first. */
GLC_API void glc_join_destroy(glc_join *join);

/** `values` are int64_t, uint64_t or double for GLC_JOIN_TYPE_INTEGER, _UNSIGNED or _REAL, and
 *  glc_join_value for GLC_JOIN_TYPE_MIXED. The type may change from one push to the next. */
typedef struct glc_join_column {
    glc_join_type type;
    const void *values;
} glc_join_column;

/** One stream's share of a push. */
typedef struct glc_join_tuples {
    size_t count;
    const glc_join_column *columns; /* one for each of the stream's; unread if `count` is 0 */
    const double *probabilities;    /* 0 to 1; NULL if all are 1 */
} glc_join_tuples;

/** Takes `count` arrivals. Arrival i is the next tuple of `tuples[order[i]]`; there is a `tuples`
 *  for each stream, and the order must use them up. They are copied, and joined whenever a batch is
 *  full.
 *
 *  GLC_ERR_DATA means a probability outside 0 to 1, or text or an infinity in a column under abs().
 *  The arrivals before that one have been taken and the join is sound: its `arrivals` tells where
 *  it stopped. GLC_ERR_ARGUMENT takes none. After other failures it can only be destroyed. */
GLC_API glc_status glc_join_push(glc_join *join, const uint8_t *order, size_t count,
                                 const glc_join_tuples *tuples);

/** Joins the arrivals that wait. Call it when the input pauses, and at its end. */
GLC_API glc_status glc_join_flush(glc_join *join);

/** A result's value in one of its query's outputs. Only during the callback that brought it. */
GLC_API glc_join_value glc_join_get(const glc_join *join, const glc_join_result *result,
                                    size_t output);

/** A column of a query's results. `select *` leaves out each column that a
 *  top-level `and` equates to an earlier one. */
typedef struct glc_join_output {
    size_t stream, column;
    const char *name; /* its alias, or else such as "R.a" */
} glc_join_output;

/** Seconds spent so far. */
typedef struct glc_join_seconds {
    double intake;   /* copying arrivals */
    double keys;     /* making their keys */
    double load;     /* sending those to the engine */
    double match;    /* on the engine */
    double delivery; /* ordering the results and delivering them, callback included */
} glc_join_seconds;

/** The two infos and the seconds are read-only, and always up to date. The library allocates them,
 *  so later versions may append fields. */
typedef struct glc_join_query_info {
    size_t ways;
    size_t streams[GLC_MAX_JOIN_WAYS]; /* in the order of `from` */
    uint64_t window;
    const glc_join_output *outputs;
    size_t output_count;
    uint64_t results; /* so far */
} glc_join_query_info;

typedef struct glc_join_info {
    uint64_t arrivals; /* taken so far */
    uint64_t results;  /* of all queries so far */
    const glc_join_query_info *const *queries;
    size_t query_count;
    const char *engine;   /* "raster", "compute" or "cpu" */
    const char *renderer; /* the GPU or processor */
    const glc_join_seconds *seconds;
} glc_join_info;

/** Lives as long as the join. */
GLC_API const glc_join_info *glc_join_describe(const glc_join *join);

#endif
