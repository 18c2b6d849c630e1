/* Guesses the decimal mark. */
#ifndef GLC_IO_DELIMITED_DECIMAL_H
#define GLC_IO_DELIMITED_DECIMAL_H

#include "io/delimited/sample.h"
#include "io/delimited/syntax.h"

/* Sets `decimal` and `doubts_points`, from the columns in use. */
void decimal_guess(const reading *job, sample rows, syntax *s);

#endif
