/* For a file that cannot be read as it is: the line of Python that converts it. */
#ifndef GLC_COMMAND_READ_CONVERSION_H
#define GLC_COMMAND_READ_CONVERSION_H

#include "command/read/source.h"

/* Fails with "FILE: LEAD: python3 -c ...". `code` finds the file's path in f. It stands in double
 * quotes, so it holds none of " $ ` ! and %. */
bool conversion_advise(const source *input, const char *lead, const char *code, io_error *error);

/* Fails, with the format's name and its conversion, if `start` begins a binary file of a kind that
 * people keep tables or pictures in, and that is not read here. */
bool refuse_foreign_format(const source *input, span start, io_error *error);

#endif
