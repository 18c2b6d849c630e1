/* A stream's latest tuples as they were spelled. The library knows only values, and would give 7
 * back for 007. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_HISTORY_H
#define GLC_COMMAND_COMMANDS_JOIN_HISTORY_H

#include "command/base/error.h"
#include "command/base/span.h"

#include <stdint.h>

/* Set `width`, and leave the rest zero. */
typedef struct history {
    size_t width;   /* cells in a tuple */
    uint64_t first; /* the oldest tuple kept */
    char *text;
    size_t *ends; /* of each cell in `text` */
    size_t cells, text_capacity, cell_capacity;
} history;

/* Takes the cells of each tuple in turn. */
bool history_add(history *h, span cell, io_error *error);
span history_cell(const history *h, uint64_t tuple, size_t column);

/* May forget all but the latest `count` tuples. */
void history_trim(history *h, uint64_t count);
void history_free(history *h);

#endif
