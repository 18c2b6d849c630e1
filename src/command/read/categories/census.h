/* A pass over the whole table, which finds out which columns are categories and what their values
 * are. The number of features must be known before the first row, and a value may first appear in
 * the last. */
#ifndef GLC_COMMAND_READ_CATEGORIES_CENSUS_H
#define GLC_COMMAND_READ_CATEGORIES_CENSUS_H

#include "command/read/categories/coding.h"

/* Before the columns are chosen: marks all that could be categories. */
void census_mark(columns *all);

/* Reads the rows of a started pass, and adds its categories to `out`, with their values in
 * alphabetical order. Tells `listener` which columns stay out, and why. */
bool census_take(reading *job, const table_options *listener, coding *out, io_error *error);

/* Whether most categories have their own name among their values, as in a table without a header
 * whose first row was taken for one. */
bool census_doubts_header(coding *c, const columns *all);

#endif
