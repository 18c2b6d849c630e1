/* A second pass over a table that has been read whole. */
#ifndef GLC_COMMAND_READ_REREAD_H
#define GLC_COMMAND_READ_REREAD_H

#include "command/read/table.h"

/* `batch` has the table's rows from row `first` on, and is its latest. */
typedef bool (*batch_visitor)(void *user, const table_batch *batch, size_t first, io_error *error);

/* Rewinds `t`, and fails unless it still has `n` rows. */
bool reread_batches(table *t, size_t n, batch_visitor visit, void *user, io_error *error);

#endif
