/* Finds the options under which a refused file reads, by trying them on its first rows. */
#ifndef GLC_IO_DELIMITED_ADVICE_H
#define GLC_IO_DELIMITED_ADVICE_H

#include "io/delimited/records.h"
#include "io/delimited/syntax.h"
#include "io/format.h"

/* Adds those that work to the message in `error`, and returns false. The text starts at `top`. */
bool advice_add(const reading *job, const syntax *given, cursor top, io_error *error);

#endif
