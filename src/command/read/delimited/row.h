/* One record of delimited text to one row of numbers. Threads may share the rules. */
#ifndef GLC_COMMAND_READ_DELIMITED_ROW_H
#define GLC_COMMAND_READ_DELIMITED_ROW_H

#include "command/read/delimited/survey.h"
#include "command/read/delimited/syntax.h"

typedef struct row_rules {
    const reading *job;
    syntax syntax;
    column_habit *habits; /* for each column; may be NULL */
} row_rules;

typedef enum row_status {
    ROW_READ,
    ROW_VALUELESS, /* read, and every feature is missing */
    ROW_EMPTY,     /* cells with nothing in them; not read */
    ROW_PASSED,    /* a blank line, or a comment */
    ROW_FAULTY
} row_status;

typedef struct row_target {
    double *features;
    double *weight;
} row_target;

/* `scratch` is the thread's own. */
row_status row_parse(const row_rules *rules, record r, fields *scratch, row_target to,
                     io_error *error);

/* Only cuts the record into a field for each column. */
row_status row_split(const row_rules *rules, record r, fields *row, io_error *error);

/* Whether the record is a line of text, such as a source or an end mark, and no damaged row. */
bool row_is_prose(const row_rules *rules, record r, fields *scratch, bool after_gap);

/* For a record that fields_split() would not take. */
bool row_fail_split(const char *file, uint64_t line, split_status status, io_error *error);

/* Whether `text` has the table's width, and numbers, however written, in most of their columns. */
bool row_is_mostly_numbers(const reading *job, span text, fields *scratch, dialect how);

#endif
