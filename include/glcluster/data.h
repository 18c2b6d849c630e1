/** Data sets: rows as users have them, brought into the float32 range that the engines work in.
 *
 *  A data set holds (value - shift[column]) / unit. This *frame* is chosen from the first 4,096
 *  rows, and is the identity for ordinary data. Results undo it. */
#ifndef GLCLUSTER_DATA_H
#define GLCLUSTER_DATA_H

#include <glcluster/context.h>

typedef struct glc_data glc_data;

typedef enum glc_type { GLC_FLOAT32 = 0, GLC_FLOAT64 } glc_type;

/** A view of row-major values. */
typedef struct glc_matrix {
    const void *values;
    size_t n;      /* rows */
    size_t d;      /* columns, 1..GLC_MAX_COLUMNS */
    size_t stride; /* values from one row's start to the next; 0 means d */
    glc_type type;
} glc_matrix;

typedef enum glc_scale {
    GLC_SCALE_NONE = 0,
    GLC_SCALE_ZSCORE, /* each column to mean 0 and variance 1 */
    GLC_SCALE_MINMAX, /* each column to 0..1 */
    GLC_SCALE_ROBUST  /* each column to median 0 and interquartile range 1. A column whose
                         quartiles are equal is brought to variance 1 instead. */
} glc_scale;

/** What a NaN means. Infinity is always an error. */
typedef enum glc_missing {
    GLC_MISSING_ERROR = 0,
    GLC_MISSING_DROP,      /* its row is left out and labelled -1 */
    GLC_MISSING_MEAN,      /* it stands for its column's mean; a row without any value is dropped */
    GLC_MISSING_AS_FITTED, /* only for predicting: the choice that the model was fitted with */
    GLC_MISSING_MEDIAN     /* as GLC_MISSING_MEAN, with the median; an indicator keeps its mean */
} glc_missing;

/** How far apart two rows are. It belongs to the data set, so fits, models and scores agree. */
typedef enum glc_metric {
    GLC_METRIC_EUCLIDEAN = 0,
    GLC_METRIC_COSINE,    /* 1 - cos(angle). Rows are scaled to length 1, and a row of zeros, which
                             has no direction, is left out and labelled -1. */
    GLC_METRIC_MANHATTAN, /* the sum of the absolute differences */
    GLC_METRIC_CHEBYSHEV, /* the greatest of them */
    GLC_METRIC_PEARSON,   /* 1 - correlation: cosine, once each row's own mean is taken from it. A
                             constant row is left out and labelled -1. */
    GLC_METRIC_RMSD       /* for glc_kcenters(): rows are x, y, z of each atom, moved to the origin,
                             and compared by root mean square deviation after the best rotation */
} glc_metric;

/** Whatever these point to is copied. */
typedef struct glc_data_options {
    size_t size;              /* set by init */
    glc_scale scale;          /* default GLC_SCALE_NONE; distances are then in scaled units */
    glc_missing missing;      /* default GLC_MISSING_ERROR */
    const char *const *names; /* d column names; default NULL */
    const uint32_t *numbers;  /* the d columns' places in their table; default NULL, 1 to d */
    const double *shift;      /* d shifts for the frame; default NULL, chosen */
    double unit;              /* its unit, rounded down to a power of two; default 0, chosen */
    const char *note;         /* any text of yours, kept in models and checkpoints; default NULL */
    glc_metric metric;        /* default GLC_METRIC_EUCLIDEAN */
    /* 1 promises that glc_data_from_matrix()'s values lie in a read-only mapping of a file, which
     * outlives the data set. The context's `memory` then bounds their resident pages too. Other
     * memory would lose its contents. The file must not change; one that is cut short raises
     * SIGBUS. Default 0. */
    uint32_t mapped;
    /* 1 also keeps the rows in double, at eight more bytes a value. DBSCAN, hierarchies and
     * k-centers then decide from those whatever float32 leaves in doubt. Without them, they refuse
     * an eps, height or radius that the rounding has blurred. Default 0. */
    uint64_t keep_doubles;
    /* d numbers: 0 for an ordinary column, and one number above 0 for all the 0/1 indicators of one
     * category, which stand side by side. Under every `scale`, none included, these share a factor
     * that makes them count like one scaled column: their variances add up to 1 or, under
     * GLC_SCALE_MINMAX, two different values lie 1 apart. Variances that add up to less than 1/8
     * count as 1/8, so that a rare value is no outlier. Default NULL, no categories. */
    const uint32_t *categories;
} glc_data_options;

GLC_API void glc_data_options_init(glc_data_options *options, size_t size);

/** Makes a finished data set of `x`, in O(n d). `weights` is NULL or n numbers, none negative.
 *  Ordinary float32 values are not copied, so they must outlive the data set, unchanged.
 *  `*out` is yours, for glc_data_destroy(); NULL on failure. */
GLC_API glc_status glc_data_from_matrix(glc_context *ctx, const glc_matrix *x,
                                        const double *weights, const glc_data_options *options,
                                        glc_data **out);

/** Starts an empty data set of `d` columns, for rows that arrive in pieces. It keeps four bytes a
 *  value, and comes out the same however the rows are cut. */
GLC_API glc_status glc_data_create(glc_context *ctx, size_t d, const glc_data_options *options,
                                   glc_data **out);

/** Copies rows in. Every piece has the same type, and either all have weights or none has.
 *  After a failure the data set can only be destroyed. Messages count rows from 1. */
GLC_API glc_status glc_data_append(glc_data *data, const glc_matrix *rows, const double *weights);

/** Appends `count` rows that have no values. Whatever the rule for missing values, they are dropped
 *  and labelled -1, so that later rows keep their numbers. Not for a context with ranks. */
GLC_API glc_status glc_data_skip(glc_data *data, size_t count);

/** Ends appending; algorithms take finished data sets. Fails when no row of any weight is left. */
GLC_API glc_status glc_data_finish(glc_data *data);

/** Copies input rows `first` to `first + n - 1` of a finished data set into `values` (n x d), in
 *  the input's units, as rounded, filled in and, under cosine, normalized. A dropped row is NaN. */
GLC_API glc_status glc_data_read(const glc_data *data, size_t first, size_t n, double *values);

/** Over the kept rows, without weights. */
typedef struct glc_column_summary {
    size_t size;           /* set by you, to its sizeof */
    double mean;           /* in the input's units, as are the next two */
    double deviation;      /* the root of the variance, which divides by n */
    double scale;          /* what scaling divides the column by; 1 without it */
    double variance_share; /* of all columns' variance, as algorithms see it; 0 without any */
} glc_column_summary;

/** The first call on a finished data set takes O(n d); the rest are immediate. */
GLC_API glc_status glc_data_summarize(glc_data *data, size_t column, glc_column_summary *summary);

/** Tells GLC_ENGINE_AUTO and GLC_ENGINE_FASTEST that the next fit is the first of `fits` like it,
 *  each scored on `sample` rows, or 0 for none. They then choose one engine for the whole job. */
GLC_API void glc_data_expect(glc_data *data, uint32_t fits, uint64_t sample);

GLC_API void glc_data_destroy(glc_data *data);

#endif
