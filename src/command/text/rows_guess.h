/* How a table of texts is written. The guesses for tables of numbers go by their numbers, so these
 * go by the rows' widths and the cells' lengths instead. */
#ifndef GLC_COMMAND_TEXT_ROWS_GUESS_H
#define GLC_COMMAND_TEXT_ROWS_GUESS_H

#include "command/read/delimited/records.h"
#include "command/text/corpus.h"

/* Completes `how`, which holds what the options gave, and returns the usual number of fields.
 * Leaves neither separator nor quote for plain lines. `row` is scratch space. */
size_t rows_guess_dialect(const corpus *c, cursor start, fields *row, dialect *how);

/* Splits the next row that is not empty. False at the end of the window. */
bool rows_next(cursor *at, dialect how, fields *row, record *line, split_status *status);

/* The column with the most text, and its cells' mean length. */
size_t rows_guess_column(cursor start, dialect how, size_t width, fields *row, size_t *length);

/* Whether `first` names the columns of the rows `below`, whose texts have that mean `length`. */
bool rows_guess_header(const fields *first, cursor below, dialect how, size_t text_column,
                       size_t length);

#endif
