/* Finds the options under which a refused file reads, by trying them on its first rows. */
#ifndef GLC_COMMAND_READ_FORMATS_DELIMITED_ADVICE_H
#define GLC_COMMAND_READ_FORMATS_DELIMITED_ADVICE_H

#include "command/read/layout/syntax.h"
#include "command/read/pass/reading.h"

/* Adds those that work to the message in `error`, and returns false. The text starts at `top`. */
bool advice_add(const reading *job, const syntax *given, cursor top, io_error *error);

#endif
