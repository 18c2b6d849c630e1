/* Guesses the decimal mark. */
#ifndef GLC_COMMAND_READ_LAYOUT_DECIMAL_H
#define GLC_COMMAND_READ_LAYOUT_DECIMAL_H

#include "command/read/layout/sample.h"
#include "command/read/layout/syntax.h"

/* Sets `decimal` and `doubts_points`, from the columns in use. */
void decimal_guess(const reading *job, sample rows, syntax *s);

/* Whether any guess so far has seen a number with a point. */
bool decimal_has_points(const columns *all);

/* Fails if what reads as two columns between commas may be one, as in "1,05" or "12,000". */
bool decimal_check_comma(const reading *job, sample rows, syntax *s, io_error *error);

/* Whether `cell` is like "1.234", in a file where that could be a thousand and more. */
static inline bool decimal_is_unclear(const syntax *s, span cell) {
    return s->doubts_points && span_has(cell, '.') && cell_thousands_mark(cell, ',') == '.';
}

#define UNCLEAR_POINT                                                                              \
    "could have decimals or thousands; say which with --decimal . or --thousands ."

#endif
