/* The command's side of a glc_join: rows go in one at a time, and results out to a printer. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_JOINER_H
#define GLC_COMMAND_COMMANDS_JOIN_JOINER_H

#include "command/commands/join/schema.h"
#include "command/write/output.h"

typedef struct joiner joiner;

/* Without `out` it only counts. The rest is borrowed. `*made` is yours on failure too. */
bool joiner_create(glc_context *ctx, const request *r, const schema *schemas, const settings *s,
                   output *out, joiner **made, io_error *error);
void joiner_destroy(joiner *j);

/* `row` must live until the next push. */
bool joiner_add(joiner *j, size_t stream, const typed_cell *row, uint64_t line, io_error *error);

/* Hands the rows over to the library, where they may wait for a full batch. */
bool joiner_push(joiner *j, io_error *error);

/* Writes the results of all rows so far. Once the library or the output has failed, so does this.
 */
bool joiner_flush(joiner *j, io_error *error);

/* At the end: warns of the queries' streams that had no row. */
void joiner_warn_of_empty_streams(const joiner *j);

/* The console_clock() at which the oldest row that is not flushed was pushed; 0 for none. */
double joiner_waiting_since(const joiner *j);

const glc_join_info *joiner_info(const joiner *j);

#endif
