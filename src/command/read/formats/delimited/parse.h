/* One record of delimited text to one row of numbers. Threads may share the rules. */
#ifndef GLC_COMMAND_READ_FORMATS_DELIMITED_PARSE_H
#define GLC_COMMAND_READ_FORMATS_DELIMITED_PARSE_H

#include "command/read/formats/delimited/profile.h"
#include "command/read/layout/layout.h"

typedef struct row_rules {
    const reading *job;
    syntax syntax;
    column_profile *profiles; /* for each column; may be NULL */
    /* Where a slow pipe's layout was guessed from a few rows, the rest of those that a file's guess
     * would have seen are checked against it, down to this line. */
    uint64_t provisional_until;
} row_rules;

typedef struct row_target {
    double *features;
    double *weight;
} row_target;

/* `scratch` is the thread's own. */
row_status row_parse(const row_rules *rules, record r, fields *scratch, row_target to,
                     io_error *error);

#endif
