/* Cells that a query would compare otherwise than meant. Text sorts after every number, so a word
 * such as #DIV/0! would pass for the greatest reading; and times compare by their bytes. */
#ifndef GLC_CLI_JOIN_STRAYS_H
#define GLC_CLI_JOIN_STRAYS_H

#include "cli/join/schema.h"

typedef struct strays strays;

/* Borrows both. NULL if memory ran out. */
strays *strays_create(const schema *schemas, size_t stream_count, const glc_join *join);
void strays_destroy(strays *all);

bool strays_check(strays *all, size_t stream, const typed_cell *row, uint64_t line,
                  io_error *error);

#endif
