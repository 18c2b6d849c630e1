/* Delimited text or JSON as exact values and as it is spelled, for work that compares cells and
 * gives them back. Unlike a `table`, it may hold text alone, or no rows. */
#ifndef GLC_COMMAND_READ_CELLS_H
#define GLC_COMMAND_READ_CELLS_H

#include "command/read/table.h"

#include <glcluster/join.h>

typedef struct cell_table cell_table;

typedef struct typed_cell {
    glc_join_value value;
    span spelling; /* a number's has a decimal point and no groups; a missing value's is empty */
} typed_cell;

/* Zero it, use it for any number of reads from one table, then free it. */
typedef struct cell_batch {
    size_t rows;
    typed_cell *cells; /* row after row */
    uint64_t *lines;
    char *text;
    size_t cell_capacity, line_capacity, text_capacity;
} cell_batch;

/* Of `options`, it takes the text's layout, `note` and `cancelled`. A slow pipe is waited for until
 * it has given a header and a row. The options' texts must outlive the table. */
bool cells_open(const char *path, const table_options *options, cell_table **out, io_error *error);
void cells_close(cell_table *t);

size_t cells_width(const cell_table *t);

/* NULL where the header has a gap. Without a header they are c1, c2 and so on. */
const char *cells_name(const cell_table *t, size_t index);

/* Before the first read: nothing in this column is a number. */
void cells_keep_text(cell_table *t, size_t index);
bool cells_is_kept_text(const cell_table *t, size_t index);

/* Waits for input only while it has no row at all, so no rows means the end. After a failure the
 * batch holds the rows before the fault. */
bool cells_read(cell_table *t, cell_batch *batch, io_error *error);
void cell_batch_free(cell_batch *batch);

/* Fails with "FILE, line 3, column 2 (p): 'SPELLING' FAULT". Safe while another thread reads. */
bool cells_blame(const cell_table *t, uint64_t line, size_t index, span spelling, const char *fault,
                 io_error *error);

#endif
