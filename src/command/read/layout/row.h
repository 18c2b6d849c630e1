/* Tells a row of the table from a comment, from prose and from a damaged row. */
#ifndef GLC_COMMAND_READ_LAYOUT_ROW_H
#define GLC_COMMAND_READ_LAYOUT_ROW_H

#include "command/read/cell/kind.h"
#include "command/read/pass/reading.h"

typedef enum row_status {
    ROW_READ,
    ROW_ALL_MISSING, /* read, and every feature is missing */
    ROW_EMPTY,       /* cells with nothing in them; not read */
    ROW_PASSED,      /* a blank line, or a comment */
    ROW_FAULTY
} row_status;

/* Cuts the record into a field for each column. */
row_status row_split(const reading *job, dialect how, record r, fields *row, io_error *error);

/* Whether it starts like a comment, which a row of data may do too. */
bool row_is_marked(span text);

/* True when `row` has `width` fields, but for empty ones at its end. Drops doubled tabs that would
 * make it too wide. */
bool row_fits(fields *row, size_t width, dialect how);

/* A line that starts with # is a comment, unless it has a row's shape and its first cell is not
 * just a number behind the #: "#NV,0.5", or "#17,0.5" in a column of text. */
bool row_is_comment(const reading *job, span text, fields *row, dialect how);

/* For a line that was passed over: notes the first comment that has a row's shape. */
void row_note_commented_out(reading *job, record line, fields *row, dialect how);

/* Whether the record is a line of text, such as a source or an end mark, and no damaged row. */
bool row_is_prose(const reading *job, dialect how, record r, fields *scratch, bool after_gap);

/* Whether `text` has the table's width, and numbers, however written, in most of their columns. */
bool row_is_mostly_numbers(const reading *job, span text, fields *scratch, dialect how);

#endif
