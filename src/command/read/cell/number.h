/* Decimal text to the nearest double and back, whatever the locale. */
#ifndef GLC_COMMAND_READ_CELL_NUMBER_H
#define GLC_COMMAND_READ_CELL_NUMBER_H

#include "command/base/span.h"

#define NUMBER_EXACT_INTEGERS 0x1p53 /* up to here, every integer is a double */

/* Reads the number that starts at `p`, with `decimal` as its decimal mark, and returns where it
 * ends; NULL if none starts there. Too large a number gives infinity. No words, no hexadecimal. */
const char *number_scan(const char *p, const char *end, char decimal, double *value);

/* True when all of `text` is one number. Also takes the typographic minus sign, Fortran's D for
 * the exponent and, unless `thousands` is 0, that mark between groups of three digits. A space
 * as the mark stands for the no-break spaces too. */
bool number_parse(span text, char decimal, char thousands, double *value);

/* Writes `text`, no longer than it is, as number_scan() takes it, and returns the end; NULL if the
 * groups are wrong. */
char *number_respell(span text, char decimal, char thousands, char *to);

/* The digits that `text` starts with. */
size_t number_count_digits(span text);

/* Digits alone. Too large a number gives some value above a hundred million. */
bool number_parse_index(span text, size_t *index);

typedef struct number_text {
    char text[32];
} number_text;

/* Writes `value` to `to` in few digits that read back as the same double, or the same float. */
span number_spell(double value, bool is_single, number_text *to);

#endif
