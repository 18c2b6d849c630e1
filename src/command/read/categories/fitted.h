/* A model names its features, but a new table is asked for columns: one for all the indicators of a
 * category. */
#ifndef GLC_COMMAND_READ_CATEGORIES_FITTED_H
#define GLC_COMMAND_READ_CATEGORIES_FITTED_H

#include "command/read/categories/coding.h"

/* The columns of the fit, in its order. */
typedef struct fitted_columns {
    size_t count;
    char **names; /* NULL if it had no header */
    uint32_t *numbers;
    bool *are_categories;
} fitted_columns;

/* Finds them, and makes `options` ask for them if it asks for the fit's features. */
bool fitted_collapse(fitted_columns *f, const coding *c, table_options *options, io_error *error);

/* Before the columns are chosen: marks those that stand for the fit's categories. */
void fitted_mark(const fitted_columns *f, const table_options *options, columns *all);

/* Whether most cells of the batch's first row, of a table of categories alone, hold values of the
 * fit and not the names of its columns. */
bool fitted_knows_first_row(const fitted_columns *f, coding *c, reading *job);

void fitted_free(fitted_columns *f);

#endif
