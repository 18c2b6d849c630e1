/* A second pass over a table that has been clustered, for what the data set does not keep. */
#ifndef GLC_COMMAND_JOB_REREAD_H
#define GLC_COMMAND_JOB_REREAD_H

#include "command/read/table.h"

/* `rows` are the table's from row `first` on, and its latest batch. */
typedef bool (*rows_visitor)(void *user, const glc_matrix *rows, size_t first, io_error *error);

/* Rewinds `t`, and fails unless it still has `n` rows. */
bool reread_rows(table *t, size_t n, rows_visitor visit, void *user, io_error *error);

#endif
