/* Finds what lies above a table, its header, and what each column holds. */
#ifndef GLC_COMMAND_READ_LAYOUT_HEADER_H
#define GLC_COMMAND_READ_LAYOUT_HEADER_H

#include "command/read/layout/separator.h"

/* Makes the job's columns, and moves `rows` up to the first row of data. */
bool header_settle(reading *job, const syntax *given, table_shape shape, sample *rows,
                   io_error *error);

#endif
