/* Guesses the separator, and the width of a row. */
#ifndef GLC_COMMAND_READ_LAYOUT_SEPARATOR_H
#define GLC_COMMAND_READ_LAYOUT_SEPARATOR_H

#include "command/read/layout/sample.h"
#include "command/read/layout/syntax.h"

typedef struct table_shape {
    dialect how;
    size_t width;
    size_t rows, rows_tried; /* the first are those of that width */
} table_shape;

/* Completes `rows->how`, and returns the usual width. A table of numbers without any has no width.
 */
table_shape separator_settle(sample *rows, const syntax *given, table_content content);

/* The commonest width of `least` or more that `how` gives the first `most_rows`, up to SAMPLE_ROWS.
 * Unless most of them or the last have it, it is chance, and has no rows. */
table_shape separator_try_width(sample s, dialect how, size_t least, size_t most_rows);

#endif
