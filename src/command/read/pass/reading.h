/* One pass over a file: the state that every format works on, and what a format must do. */
#ifndef GLC_COMMAND_READ_PASS_READING_H
#define GLC_COMMAND_READ_PASS_READING_H

#include "command/read/cell/missing.h"
#include "command/read/dictionary.h"
#include "command/read/message.h"
#include "command/read/pass/columns.h"
#include "command/read/split/records.h"

#include <math.h>

typedef struct format format;

/* What the cells of delimited text may hold, which decides how its layout is found. */
typedef enum table_content { CONTENT_NUMBERS = 0, CONTENT_MIXED, CONTENT_TEXT } table_content;

/* The rows that a format's read() is filling. */
typedef struct row_batch {
    glc_type type;
    size_t capacity, rows;
    void *features;
    double *weights;
    record *records; /* where each row stands, in a format with lines */
} row_batch;

typedef struct reading {
    source *input;
    const char *file; /* for messages */
    table_options options;
    table_content content;
    bool words_are_missing; /* a word among numbers gives NaN; the caller will judge it */
    missing_marks missing;
    columns columns;
    size_t extra_features;   /* that the categories will add to a row, beyond one each */
    char separator, decimal; /* of the cells' text */
    char thousands;          /* 0: digits are not grouped */
    const format *format;
    void *reader;              /* the format's own state */
    const struct image *image; /* NULL unless the rows are a picture's pixels */
    row_batch batch;
    uint64_t rows_read; /* bad ones too */
    /* A binary file's rows lie at equal steps, so a share of them can be read alone. */
    uint64_t row_count, data_offset, row_step;
    uint64_t first_row, end_row; /* of the share */
    bool is_share;               /* so there may be no rows */
    bool told_of_commented_rows, told_of_lost_digits;
} reading;

struct format {
    size_t reader_size;
    /* `start` holds SOURCE_PEEK_MAX bytes or more, if the file does and is no slow pipe. */
    bool (*recognizes)(const reading *job, span start);
    /* Fills in the columns' names and kinds. The reader starts zeroed. */
    bool (*open)(reading *job, io_error *error);
    /* The columns have been chosen. Calls batch_open(). */
    bool (*start)(reading *job, io_error *error);
    /* Fills the emptied batch. No rows mean the end. */
    bool (*read)(reading *job, io_error *error);
    /* Any cell of the latest batch, valid until the next call. Quickest along a row. */
    bool (*cell)(reading *job, size_t row, size_t index, span *text, io_error *error);
    bool (*mapped)(reading *job, glc_matrix *whole); /* may be NULL */
    void (*close)(reading *job);                     /* called after a failure too */
};

/* The steps of a pass, once `job->format` is set. Close it after a failure too. */
bool reading_begin(reading *job, io_error *error);
bool reading_next(reading *job, table_batch *batch, io_error *error);
void reading_close(reading *job);

static inline bool reading_cell(reading *job, size_t row, size_t index, span *text,
                                io_error *error) {
    return job->format->cell(job, row, index, text, error);
}

/* Numbers the class that `cell` names: -1 if it is missing. Numbers match by value. */
bool reading_class(const reading *job, dictionary *classes, span cell, int32_t *id,
                   io_error *error);

/* Fails with "FILE, line 3, column 2 (p): 'CELL' " and the fault. */
bool reading_fail_cell(const reading *job, uint64_t line, size_t index, span cell, io_error *error,
                       const char *fault, ...) GLC_PRINTF(6);

/* Whether a fault is to wait for the next read, so that the rows before it are delivered. */
static inline bool reading_defers_fault(const reading *job) {
    return job->options.streaming && job->batch.rows > 0;
}

/* Why a column in use cannot take `value`, as the end of a sentence that starts with the value;
 * NULL if it can. NaN stands for a missing value. */
const char *reading_objection(const reading *job, const column *c, double value);

/* Adds the advice to ignore the column, unless a model or the data of a search needs it. */
#define OR_IGNORE(job, advice)                                                                     \
    ((job)->options.fitted_count ? (advice) : advice ", or leave the column out with --ignore")

/* As reading_objection(), for a word. */
const char *reading_why_no_number(const reading *job, const column *c);

/* Makes room for about a megabyte of rows of `width` values. */
bool batch_open(reading *job, glc_type type, size_t width, io_error *error);

/* Both store the value of a column in use in the batch's next row, and return any objection. */
const char *batch_put_text(reading *job, const column *c, span cell);

static inline const char *batch_put(reading *job, const column *c, double value) {
    const row_batch *b = &job->batch;
    if (is_missing_number(&job->missing, value)) value = NAN;
    const size_t place = b->rows * job->columns.feature_count + c->feature;
    if (c->role == ROLE_WEIGHTS)
        b->weights[b->rows] = value;
    else if (b->type == GLC_FLOAT32)
        ((float *)b->features)[place] = (float)value;
    else
        ((double *)b->features)[place] = value;
    return isfinite(value) && c->role == ROLE_FEATURE ? NULL : reading_objection(job, c, value);
}

#endif
