/* Guesses the decimal mark. */
#ifndef GLC_IO_DELIMITED_DECIMAL_H
#define GLC_IO_DELIMITED_DECIMAL_H

#include "io/delimited/sample.h"
#include "io/format.h"

/* Looks at the columns in use. Fails where the guess would be a gamble. */
bool decimal_guess(const reading *job, sample rows, char *decimal, io_error *error);

#endif
