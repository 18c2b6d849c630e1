/* Finds the options under which a refused file reads, by trying them on its first rows. */
#ifndef GLC_COMMAND_READ_DELIMITED_ADVICE_H
#define GLC_COMMAND_READ_DELIMITED_ADVICE_H

#include "command/read/delimited/records.h"
#include "command/read/delimited/syntax.h"
#include "command/read/format.h"

/* Adds those that work to the message in `error`, and returns false. The text starts at `top`. */
bool advice_add(const reading *job, const syntax *given, cursor top, io_error *error);

#endif
