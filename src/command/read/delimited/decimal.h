/* Guesses the decimal mark. */
#ifndef GLC_COMMAND_READ_DELIMITED_DECIMAL_H
#define GLC_COMMAND_READ_DELIMITED_DECIMAL_H

#include "command/read/delimited/sample.h"
#include "command/read/delimited/syntax.h"

/* Sets `decimal` and `doubts_points`, from the columns in use. */
void decimal_guess(const reading *job, sample rows, syntax *s);

/* Fails if what reads as two columns between commas may be one, as in "1,05" or "12,000". */
bool decimal_check_comma(const reading *job, sample rows, io_error *error);

#endif
