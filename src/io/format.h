/* What a file format gives the table reader. A new format is one of these, listed in table.c. */
#ifndef GLC_IO_FORMAT_H
#define GLC_IO_FORMAT_H

#include "io/columns.h"
#include "io/missing.h"
#include "io/source.h"

#define FORMAT_MAGIC_BYTES 6

/* What every format works from. It outlives the format's reader. */
typedef struct reading {
    source *input;
    const char *file; /* for messages */
    table_options options;
    missing_marks missing;
    columns columns;
} reading;

typedef struct format {
    /* `magic` holds at least FORMAT_MAGIC_BYTES, if the file does. */
    bool (*recognizes)(const char *file, span magic);
    /* Fills in the columns' names and kinds. `*reader` is closed even after a failure. */
    bool (*open)(reading *job, void **reader, io_error *error);
    /* The columns have been chosen. */
    bool (*start)(void *reader, io_error *error);
    bool (*read)(void *reader, table_batch *batch, io_error *error);
    bool (*mapped)(void *reader, glc_matrix *whole); /* may be NULL */
    void (*close)(void *reader);
} format;

extern const format npy_format;
extern const format delimited_format;

/* Rows in a batch of about a megabyte of doubles. */
static inline size_t format_batch_rows(size_t columns_in_row) {
    enum { BATCH_VALUES = 1 << 17, MOST_ROWS = 1 << 14, FEWEST_ROWS = 4 };
    const size_t rows = BATCH_VALUES / columns_in_row;
    if (rows > MOST_ROWS) return MOST_ROWS;
    return rows < FEWEST_ROWS ? FEWEST_ROWS : rows;
}

/* Why a column in use cannot take `value`, as the end of a sentence that starts with the value;
 * NULL if it can. NaN stands for a missing value. */
const char *format_objection(const reading *job, const column *c, double value);

#endif
