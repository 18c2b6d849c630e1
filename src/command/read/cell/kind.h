/* What a cell looks like, before the file's way of writing numbers is known. */
#ifndef GLC_COMMAND_READ_CELL_KIND_H
#define GLC_COMMAND_READ_CELL_KIND_H

#include "command/read/cell/missing.h"

typedef enum cell_kind { CELL_MISSING, CELL_NUMBER, CELL_TEXT } cell_kind;

/* A number in any convention counts, so that a column of "1,234.5" is refused with advice and not
 * left out as text. */
cell_kind cell_classify(span cell, const missing_marks *missing);

/* The sign of percent or of a currency that starts or ends `cell`; NULL without one. Equal signs
 * give the same pointer. */
const char *cell_unit(span cell);

/* As number_parse(), but "$5.50" is 5.5 and "12%" is 0.12. */
bool cell_parse(span cell, char decimal, char thousands, double *value);

bool cell_is_infinity(span cell);

/* The mark that groups the digits of `cell`, if it is a number with that `decimal` mark; else 0. */
char cell_thousands_mark(span cell, char decimal);

/* True for a plain integer, written without a decimal mark. */
bool cell_as_integer(span cell, double *value);

#endif
