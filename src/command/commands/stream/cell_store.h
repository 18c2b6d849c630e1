/* The text of rows, kept beyond the batch in which they were read. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_CELL_STORE_H
#define GLC_COMMAND_COMMANDS_STREAM_CELL_STORE_H

#include "command/base/error.h"
#include "command/base/span.h"

/* A row is its cells and then its table_object(), so set `width` to one more than the columns, and
 * leave the rest zero. Setting `rows` to 0 empties it. */
typedef struct cell_store {
    size_t width, rows;
    char *text;
    size_t *ends; /* of each cell in the text */
    size_t text_capacity, end_capacity;
} cell_store;

/* NULL `cells` add a row of empty ones. */
bool cell_store_add(cell_store *s, const span *cells, span object, io_error *error);

/* Fills `width` cells, which are valid until the next row is added, and returns them.
 * For a row whose cells are all empty it returns NULL. */
const span *cell_store_get(const cell_store *s, size_t row, span *cells);

void cell_store_free(cell_store *s);

#endif
