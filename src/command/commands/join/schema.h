/* Which of a file's columns are a stream's, and which hold its probability and its time. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_SCHEMA_H
#define GLC_COMMAND_COMMANDS_JOIN_SCHEMA_H

#include "command/commands/join/request.h"
#include "command/read/cells.h"

#define NO_COLUMN SIZE_MAX

typedef struct schema {
    const char *name, *path;
    cell_table *table;
    size_t count;
    const char **names;
    size_t *places;           /* in the table's rows, as are the next three */
    size_t probability, time; /* may be NO_COLUMN */
    size_t stream;            /* the column that names each row's stream, or NO_COLUMN */
} schema;

/* Fills in a zeroed schema for each stream of `r`, from a table for each of its paths. */
bool schemas_settle(schema *all, const request *r, cell_table *const *tables, const settings *s,
                    io_error *error);
void schema_free(schema *s);

#endif
