/* The layout of a table of texts. It has no numbers to go by, so the guesses go by the rows' widths
 * and the cells' lengths. */
#ifndef GLC_COMMAND_TEXT_ROWS_LAYOUT_H
#define GLC_COMMAND_TEXT_ROWS_LAYOUT_H

#include "command/read/layout/layout.h"
#include "command/text/corpus.h"

/* In place of layout_settle(). Leaves neither separator nor quote for plain lines. `*longest` is
 * the column with the most text. */
bool rows_settle_layout(const corpus *c, layout *l, size_t *longest, io_error *error);

/* For a slow pipe, whose first few lines must decide. A comma in each of two sentences makes no
 * table, so that takes an option, a tab, or a first line that reads as a header. */
bool rows_start_as_lines(const corpus *c, span start);

#endif
