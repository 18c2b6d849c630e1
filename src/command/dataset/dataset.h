/* The input table, on its way from a file into the library. */
#ifndef GLC_COMMAND_DATASET_DATASET_H
#define GLC_COMMAND_DATASET_DATASET_H

#include "command/arguments/options.h"
#include "command/dataset/labeling.h"

#include <glcluster/model.h>

/* All zero is closed. */
typedef struct dataset {
    const char *path;
    table *source;
    size_t d;
    const char *const *names; /* of the columns used; their numbers when there is no header */
    const uint32_t *numbers;  /* their places in the file, from 1 */
    bool has_header, scaled, is_stream;
    glc_scale scale; /* in effect, which with categories need not be that of the settings */
    glc_metric metric;
    bool *used;           /* for each of the file's columns, whether it is one of them */
    uint32_t *categories; /* as the library takes them; NULL without any */
    double *shift;        /* from --shift, or NULL */
    labeling classes;     /* the labels that came with the rows, as by --truth */
    size_t rows;          /* read so far */
    size_t dropped;       /* of those, for a missing value */
    size_t empty;         /* of those read, the rows without any value */
    uint64_t filled;      /* values that dataset_load() replaced by their columns' means */
    double *settled;      /* the latest batch, where unseen_settle() has changed it */
    char *note;           /* for the library, or NULL */
    glc_data *data;       /* once loaded */
} dataset;

/* Whether the metric compares rows by direction alone, so that they are normalized. */
static inline bool metric_is_angular(int metric) {
    return metric == GLC_METRIC_COSINE || metric == GLC_METRIC_PEARSON;
}

static inline bool missing_is_filled(int rule) {
    return rule == GLC_MISSING_MEAN || rule == GLC_MISSING_MEDIAN;
}

/* How the settings ask for a table to be read. */
table_options dataset_options(const settings *s);

/* What a missing value in a category becomes, where `missing` is the rule for numbers. */
unanswered_rule dataset_unanswered_rule(const settings *s, glc_missing missing);

/* Reads just enough of `path` to know its columns, so that mistakes show before long work.
 * Close the data set, on failure too. */
bool dataset_open(dataset *input, const char *path, table_options options, labeling classes,
                  io_error *error);

/* Leaves this rank its own run of the rows. Once they are loaded, `rows` counts all ranks'. */
bool dataset_share(dataset *input, io_error *error);

/* The next batch. The one without rows, which ends the table, completes `input->classes`. */
bool dataset_read(dataset *input, table_batch *batch, io_error *error);

/* Whether a row has no value at all. A line of empty cells comes so, whatever --missing says. */
bool dataset_row_is_empty(const glc_matrix *rows, size_t i);

/* What the dropped rows have, such as "a missing value". */
const char *dataset_reason_for_dropping(const dataset *input, const settings *s);

/* The library's rule for predicting rows from a table. Under `error` the reader has refused every
 * missing value but those of empty rows, which are to be dropped. */
glc_missing dataset_rule_for_batches(glc_missing missing);

/* With that rule, for a batch that has `first_row` rows before it. */
glc_predict_options dataset_predict_options(glc_missing missing, uint64_t first_row);

/* How the settings ask the library to take the rows. `options` points into `input`. */
bool dataset_data_options(dataset *input, const settings *s, glc_data_options *options,
                          io_error *error);

/* Reads all the rows into `input->data`, never holding them twice, and warns of odd columns. */
bool dataset_load(dataset *input, const settings *s, glc_context *ctx, io_error *error);

/* The name of the file's column `index`, or else its number, which is written to `number`. */
const char *dataset_column_name(const dataset *input, size_t index, char number[static 24]);

void dataset_close(dataset *input);

#endif
