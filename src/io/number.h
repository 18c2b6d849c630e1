/* Decimal text to the nearest double, whatever the locale. */
#ifndef GLC_IO_NUMBER_H
#define GLC_IO_NUMBER_H

#include "io/span.h"

/* Reads the number that starts at `p`, with `decimal` as its decimal mark, and returns where it
 * ends; NULL if none starts there. Too large a number gives infinity. No words, no hexadecimal. */
const char *number_scan(const char *p, const char *end, char decimal, double *value);

/* True when all of `text` is one number. Also takes the typographic minus sign, Fortran's D for
 * the exponent and, unless `thousands` is 0, that mark between groups of three digits. A space
 * as the mark stands for the no-break spaces too. */
bool number_parse(span text, char decimal, char thousands, double *value);

#endif
