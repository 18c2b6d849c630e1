/* The cells and constants that the queries compare. Each gets its key, and one that cannot be
 * compared rightly with what the other side has held is an error, before its row is joined. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_OPERANDS_H
#define GLC_COMMAND_COMMANDS_JOIN_OPERANDS_H

#include "command/commands/join/meaning.h"
#include "command/commands/join/schema.h"

typedef struct operands operands;

/* `join` has the queries as they were typed, and is not kept. `decimal` is --decimal, or NULL. NULL
 * if memory ran out. */
operands *operands_create(const schema *schemas, size_t stream_count, const glc_join *join,
                          const char *decimal);
void operands_destroy(operands *all);

/* The query with keys for its constants. Call it once for each, in their order. Yours to free; NULL
 * if memory ran out. */
char *operands_key_query(operands *all, const char *query);

/* What the library is to get for a cell in the stream's column `index`. It may point into `room`.
 */
bool operands_key_cell(operands *all, size_t stream, size_t index, const typed_cell *cell,
                       uint64_t line, char room[KEY_BYTES], glc_join_value *key, io_error *error);

/* Frees the keys that did not fit their room, once the library has copied them. */
void operands_forget_keys(operands *all);

#endif
