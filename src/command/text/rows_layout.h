/* The layout of a table of texts. It has no numbers to go by, so the guesses go by the rows' widths
 * and the cells' lengths. */
#ifndef GLC_COMMAND_TEXT_ROWS_LAYOUT_H
#define GLC_COMMAND_TEXT_ROWS_LAYOUT_H

#include "command/read/layout/layout.h"
#include "command/text/corpus.h"

/* In place of layout_settle(). Leaves neither separator nor quote for plain lines. `*longest` is
 * the column with the most text. */
bool rows_settle_layout(const corpus *c, layout *l, size_t *longest, io_error *error);

#endif
