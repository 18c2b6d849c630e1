/* What table_open.c finds out about a table, and table.c serves its rows by. */
#ifndef GLC_COMMAND_READ_TABLE_STATE_H
#define GLC_COMMAND_READ_TABLE_STATE_H

#include "command/read/categories/fitted.h"
#include "command/read/held_notes.h"

struct table {
    source *input;
    table_options options;
    char decimal[2], thousands[2]; /* behind the options, where the fitted marks hold */
    bool shows_decimals;           /* the first rows do */
    bool *measures; /* for each column previewed: its values are no identifiers, despite its name */
    size_t previewed_count;
    reading job;
    table_content content;
    held_notes notes;
    coding coding;
    bool takes_census; /* so every column that could be a category is one for now */
    fitted_columns fitted;
    size_t number_count, feature_count;
    char **feature_names;
    uint32_t *feature_numbers;
    const char **feature_values;
    dictionary classes;
    int32_t *class_ids; /* of the latest batch */
    size_t class_id_capacity;
    span *cells; /* of one row, in `cell_text` */
    char *cell_text;
    size_t cell_capacity, cell_text_capacity;
};

#endif
