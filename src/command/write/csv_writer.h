/* CSV: commas, decimal points, quoted names, and digits that read back as the same numbers. */
#ifndef GLC_COMMAND_WRITE_CSV_WRITER_H
#define GLC_COMMAND_WRITE_CSV_WRITER_H

#include "command/write/array.h"

bool csv_put_header(const array *a, io_error *error);
bool csv_put_rows(const array *a, const void *values, size_t rows, io_error *error);

/* Text that a spreadsheet would run as a formula is written after an apostrophe, which keeps it
 * text. csv_unguarded() gives a cell's text without that apostrophe. */
bool csv_starts_formula(char first);
const char *csv_unguarded(const char *cell);

/* What an output's name promises: tabs in a .tsv, and no blanks in a .csv. Otherwise `usual`. */
char csv_separator(const output *out, char usual);

#endif
