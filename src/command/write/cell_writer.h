/* Delimited text from cells that are text already, changed only as far as safety needs. */
#ifndef GLC_COMMAND_WRITE_CELL_WRITER_H
#define GLC_COMMAND_WRITE_CELL_WRITER_H

#include "command/base/span.h"
#include "command/write/output.h"

/* Set `out` and `separator`, and leave the rest zero. */
typedef struct cell_writer {
    output *out;
    char separator;
    char *buffer;
    size_t used, capacity;
} cell_writer;

/* Writes a cell and the separator or, after the last, a newline. A number stays as it is. Text is
 * quoted where it must be, and follows an apostrophe if a spreadsheet would run it. */
bool cell_put(cell_writer *w, span cell, bool last, io_error *error);

/* Writes bytes as they are. */
bool cell_put_raw(cell_writer *w, span bytes, io_error *error);

/* Writes the comment mark that begins a header. */
bool cell_put_mark(cell_writer *w, const char *mark, io_error *error);

bool cell_flush(cell_writer *w, io_error *error);
void cell_writer_free(cell_writer *w);

/* Text that a spreadsheet would run as a formula is written after an apostrophe, which keeps it
 * text. csv_unguarded() gives a cell's text without that apostrophe. */
bool csv_starts_formula(char first);
const char *csv_unguarded(const char *cell);

/* What an output's name promises: tabs in a .tsv, and no blanks in a .csv. Otherwise `usual`. */
char csv_separator(const output *out, char usual);

#endif
