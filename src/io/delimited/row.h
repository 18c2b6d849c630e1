/* One record of delimited text to one row of numbers. Threads may share the rules. */
#ifndef GLC_IO_DELIMITED_ROW_H
#define GLC_IO_DELIMITED_ROW_H

#include "io/delimited/sample.h"
#include "io/delimited/syntax.h"
#include "io/message.h"

/* What the sample showed of a column, which later rows must not contradict. */
typedef struct column_habit {
    const char *unit; /* as from cell_unit() */
    phrase mark;      /* the word that fills a column of text, as "-" may; else empty */
} column_habit;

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

/* Fills in `habits`, for the caller to free. Fails if a column that was left out hides numbers. */
bool row_survey(row_rules *rules, sample rows, io_error *error);

/* `scratch` is the thread's own. */
row_status row_parse(const row_rules *rules, record r, fields *scratch, row_target to,
                     io_error *error);

/* Only cuts the record into a field for each column. */
row_status row_split(const row_rules *rules, record r, fields *row, io_error *error);

/* Whether the record is a line of text, such as a source or an end mark, and no damaged row. */
bool row_is_prose(const row_rules *rules, record r, fields *scratch, bool after_gap);

/* For a record that fields_split() would not take. */
bool row_fail_split(const char *file, uint64_t line, split_status status, io_error *error);

#endif
