/* Guesses the separator, and the width of a row. */
#ifndef GLC_COMMAND_READ_DELIMITED_SEPARATOR_H
#define GLC_COMMAND_READ_DELIMITED_SEPARATOR_H

#include "command/read/delimited/sample.h"
#include "command/read/delimited/syntax.h"

/* Completes `rows->how`, and returns how many fields most rows of numbers have; 0 if no row holds
 * a number. */
size_t separator_settle(sample *rows, const syntax *given);

/* For a file without numbers to go by. */
char separator_commonest(span text);

/* Passes over Excel's "sep=;" on the first line, and takes its separator unless `s` has one. */
void separator_obey_line(cursor *next, syntax *s);

#endif
