/* Rows on their way from a reader thread to the engine, so that each works while the other does.
 *
 * There are two chunks. The reader adds to one until it is full, and the taker swaps them whenever
 * it is free: a fast input comes in large chunks, and a slow one without delay. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_ROW_QUEUE_H
#define GLC_COMMAND_COMMANDS_STREAM_ROW_QUEUE_H

#include "command/commands/stream/cell_store.h"
#include "command/job/bad_rows.h"
#include "command/read/table.h"

typedef struct row_tag {
    uint64_t line;        /* 0 in a format without lines */
    uint64_t fingerprint; /* of the input up to and including this row */
    bool is_bad;          /* the reader refused it, so it has no values */
} row_tag;

typedef struct chunk {
    glc_matrix rows;
    double *weights; /* NULL without a weights column */
    row_tag *tags;
    cell_store text;                 /* without rows unless it was asked for */
    io_error faults[NAMED_BAD_ROWS]; /* of its first bad rows */
    size_t bad_count;
    bool is_last;
    bool has_failed; /* the input ends in `failure` */
    io_error failure;
} chunk;

/* How much of an input has been taken. All zero is its start. */
typedef struct bookmark {
    uint64_t rows, fingerprint;
} bookmark;

typedef struct row_request {
    table *source;
    const char *name;
    bookmark taken;
    bool wants_taken; /* the rows up to `taken` come too */
    bool wants_cells;
} row_request;

typedef struct row_queue row_queue;

/* For table_options.cancelled: true after an interrupt, and while the queue stops. */
bool row_queue_is_cancelled(void);

/* Reads `source` from behind `taken`, and fails later on if the rows up to there are other ones.
 * Until the queue stops, ask the table only about its columns. */
bool row_queue_start(row_request request, row_queue **out, io_error *error);

/* Waits a moment at most, so the chunk may be empty. It is valid until the next call. */
const chunk *row_queue_take(row_queue *q);

/* Accepts NULL. */
void row_queue_stop(row_queue *q);

#endif
