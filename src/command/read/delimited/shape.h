/* Finds a table that need hold no numbers, by the shape of its rows. */
#ifndef GLC_COMMAND_READ_DELIMITED_SHAPE_H
#define GLC_COMMAND_READ_DELIMITED_SHAPE_H

#include "command/read/delimited/sample.h"
#include "command/read/delimited/syntax.h"

/* Whether a slow pipe has given a header and a row. */
bool shape_is_visible(sample rows, const syntax *given);

/* Completes `rows->how`, makes the job's columns, and moves `rows` up to the first row of data. */
bool shape_settle(reading *job, const syntax *given, sample *rows, io_error *error);

#endif
