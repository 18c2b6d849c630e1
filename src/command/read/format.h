/* What a file format gives the table reader. A new format is one of these, listed in reading.c. */
#ifndef GLC_COMMAND_READ_FORMAT_H
#define GLC_COMMAND_READ_FORMAT_H

#include "command/read/cell/missing.h"
#include "command/read/columns.h"
#include "command/read/source.h"

typedef struct format format;

/* One pass over a file: what every format works from. It outlives the format's reader. */
typedef struct reading {
    source *input;
    const char *file; /* for messages */
    table_options options;
    bool words_are_missing; /* a word among numbers gives NaN; the caller will judge it */
    bool rows_may_be_words; /* so that "#tag,word" is no comment */
    missing_marks missing;
    columns columns;
    char separator, decimal; /* of the cells' text */
    char thousands;          /* 0: digits are not grouped */
    const format *format;
    void *reader;
    uint64_t rows_read; /* bad ones too */
    bool is_share;      /* of the rows, so there may be none */
    bool told_of_struck_rows;
    bool told_of_lost_digits;
} reading;

struct format {
    /* `start` holds SOURCE_PEEK_MAX bytes or more, if the file does and is no slow pipe. */
    bool (*recognizes)(const reading *job, span start);
    /* Fills in the columns' names and kinds. `*reader` is closed even after a failure. */
    bool (*open)(reading *job, void **reader, io_error *error);
    /* The columns have been chosen. */
    bool (*start)(void *reader, io_error *error);
    bool (*read)(void *reader, table_batch *batch, io_error *error);
    /* Any cell of the latest batch, valid until the next call. Quickest along a row. */
    bool (*cell)(void *reader, size_t row, size_t index, span *text, io_error *error);
    uint64_t (*line)(void *reader, size_t row);      /* may be NULL */
    bool (*mapped)(void *reader, glc_matrix *whole); /* may be NULL */
    /* Both are NULL unless a plain file's rows can be found without reading the earlier ones. The
     * second comes before the first read, and makes rows `first` to `end` - 1 all that there is. */
    uint64_t (*count_rows)(void *reader);
    bool (*confine)(void *reader, uint64_t first, uint64_t end, io_error *error);
    void (*close)(void *reader);
};

extern const format arff_format;
extern const format delimited_format;
extern const format fvecs_format;
extern const format libsvm_format;
extern const format npy_format;
extern const format transposed_format; /* any of the others, flipped */

/* Rows in a batch of about a megabyte of doubles. */
static inline size_t format_batch_rows(size_t columns_in_row) {
    enum { BATCH_VALUES = 1 << 17, MOST_ROWS = 1 << 14, FEWEST_ROWS = 4 };
    const size_t rows = BATCH_VALUES / columns_in_row;
    if (rows > MOST_ROWS) return MOST_ROWS;
    return rows < FEWEST_ROWS ? FEWEST_ROWS : rows;
}

/* Whether a fault is to wait for the next read, so that the `rows` before it are delivered. */
static inline bool format_defers_fault(const reading *job, size_t rows) {
    return job->options.streaming && rows > 0;
}

/* Why a column in use cannot take `value`, as the end of a sentence that starts with the value;
 * NULL if it can. NaN stands for a missing value. */
const char *format_objection(const reading *job, const column *c, double value);

/* For a format of float32 values, so that --na 0.1 matches. */
void format_round_marks(reading *job);

#endif
