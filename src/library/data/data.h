/* The data set's inside. create.c makes, fills and destroys one, data.c puts it on an engine, and
 * inspect.c looks into it. */
#ifndef GLC_DATA_DATA_H
#define GLC_DATA_DATA_H

#include "library/core/split.h"
#include "library/data/doubles.h"
#include "library/data/moments.h"
#include "library/data/rounding.h"
#include "library/data/sparse.h"
#include "library/engines/engine.h"

/* Rows as they came, in stores. */
typedef struct glc_spool {
    void *values;
    double *weights;
    size_t n;
    glc_type type;
} glc_spool;

/* Over ranks, `rows` and `dropped` are this rank's own, and are numbered from its first. */
struct glc_data {
    glc_context *ctx;
    glc_scale scale;
    glc_missing missing;
    glc_frame frame;
    glc_rows rows;   /* those kept, in working units */
    float *values;   /* behind rows.x, unless that is the caller's memory */
    float *weights;  /* behind rows.weights */
    float *box;      /* of dense framed rows: d least values, then d greatest */
    size_t *dropped; /* the input rows left out, ascending */
    size_t dropped_count;
    size_t zero_rows; /* among the dropped, under cosine */
    uint64_t flushed_weights;
    glc_split input, kept; /* this rank's place among all the rows, and among those kept */
    uint64_t all_zero_rows;
    double total_weight;     /* of all ranks, roughly */
    glc_spool spool;         /* over ranks, the rows appended so far */
    glc_sparse_store sparse; /* behind sparse rows */
    glc_rounding *rounding;
    glc_doubles doubles;
    struct glc_intake *intake; /* while rows may be appended */
    bool finished;
    bool is_mapped;       /* as the options promise of the caller's matrix */
    glc_moments *moments; /* NULL until they are needed */
    double total_variance;
    double extra_work;      /* from glc_data_add_work(), until the next algorithm enters */
    uint32_t expected_fits; /* from glc_data_expect(), likewise */
    uint64_t expected_sample;
    bool is_foreseen;             /* the engine was chosen for all that is to come */
    const glc_engine_ops *engine; /* NULL until it is chosen */
    glc_points *points;           /* NULL until an algorithm runs */
};

/* Lays the caller's options over the defaults, and checks them and d. */
glc_status glc_data_options_read(glc_context *ctx, size_t d, const glc_data_options *given,
                                 glc_data_options *options);

/* A data set of rows that are working floats already, with the identity as its frame. */
glc_status glc_data_from_working_rows(glc_context *ctx, const glc_matrix *x, const double *weights,
                                      glc_data **out);

/* Tells the engine's chooser that the algorithm about to enter costs more than its `k` says, as by
 * restarts: so much more as a k-means fit with this many clusters. */
static inline void glc_data_add_work(glc_data *data, double k) {
    data->extra_work += k;
}

/* In those terms, the work of the scores that compare all pairs among `sample` rows. */
double glc_data_pair_work(const glc_data *data, uint64_t sample);

/* Begins an algorithm's work on a finished data set: enters the engine, and puts the rows there if
 * they are not yet. `k` is the cost, for choosing the engine: as much as a k-means fit with that
 * many clusters. After success, end with glc_engine_leave(). */
glc_status glc_data_enter(glc_data *data, size_t k, double *upload_seconds);

/* The same for an algorithm that asks only what engines/blocks answers, and so can do with
 * streamed rows. */
glc_status glc_data_enter_streaming(glc_data *data, size_t k, double *upload_seconds);

/* Fails unless `data` is finished, and all on this rank. */
glc_status glc_data_check_finished(const glc_data *data);

/* The same for work that ranks can share. */
glc_status glc_data_check_finished_part(const glc_data *data);

/* The mean of the working columns' variances, without weights. */
glc_status glc_data_mean_variance(glc_data *data, double *variance);

/* Warns if the rounding of the rows was coarse beside clusters of this working inertia. */
void glc_data_judge_rounding(const glc_data *data, double inertia);

/* Takes the option `name`, a length, to working units. If doubles were rounded and not kept, it
 * gains the last bit of a float, or fails because their rounding is not small beside it. */
glc_status glc_doubles_threshold(const glc_data *data, const char *name, double given,
                                 double *working);

/* Spreads the kept rows' labels, in place, over all the input rows, with -1 for the dropped. */
void glc_data_spread_labels(const glc_data *data, int32_t *labels);

#endif
