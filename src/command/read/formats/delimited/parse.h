/* One record of delimited text to one row of numbers. Threads may share the layout. */
#ifndef GLC_COMMAND_READ_FORMATS_DELIMITED_PARSE_H
#define GLC_COMMAND_READ_FORMATS_DELIMITED_PARSE_H

#include "command/read/layout/layout.h"

typedef struct row_target {
    double *features;
    double *weight;
} row_target;

/* `scratch` is the thread's own. */
row_status row_parse(const layout *l, record r, fields *scratch, row_target to, io_error *error);

#endif
