/* Finds the table in a file: what lies above it, its header, and what each column holds. */
#ifndef GLC_COMMAND_READ_DELIMITED_LAYOUT_H
#define GLC_COMMAND_READ_DELIMITED_LAYOUT_H

#include "command/read/delimited/sample.h"
#include "command/read/delimited/syntax.h"
#include "command/read/format.h"

/* Makes the job's columns, from rows that mostly have `width` fields, and moves `rows` up to the
 * first row of data. */
bool layout_settle(reading *job, const syntax *given, size_t width, sample *rows, io_error *error);

/* Sets the kinds of the first `width` columns, and `*used` to the width without empty columns at
 * the end. With `as_words`, rows without numbers count too, and "$5" and "10.100.100.100" are text.
 */
bool layout_judge_columns(columns *all, sample s, size_t width, bool as_words, size_t *used,
                          io_error *error);

/* Notes it if rows of `s` lie above `table_line`. */
void layout_note_skipped(const reading *job, sample s, uint64_t table_line);

#endif
