/* Guesses the decimal mark. */
#ifndef GLC_IO_DELIMITED_DECIMAL_H
#define GLC_IO_DELIMITED_DECIMAL_H

#include "io/delimited/sample.h"
#include "io/delimited/syntax.h"

/* Sets `decimal` and `doubts_points`, from the columns in use. */
void decimal_guess(const reading *job, sample rows, syntax *s);

/* Fails if what reads as two columns between commas may be one, as in "1,05" or "12,000". */
bool decimal_check_comma(const reading *job, sample rows, io_error *error);

#endif
