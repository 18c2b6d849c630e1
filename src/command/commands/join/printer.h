/* Results as CSV or JSON Lines. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_PRINTER_H
#define GLC_COMMAND_COMMANDS_JOIN_PRINTER_H

#include "command/commands/join/history.h"
#include "command/write/output.h"

#include <glcluster/join.h>

typedef struct printer printer;

/* `histories` has one for each stream, and is borrowed. `*made` is yours on failure too. */
bool printer_create(output *out, bool as_json, const glc_join *join, const history *histories,
                    printer **made, io_error *error);
bool printer_put(printer *p, const glc_join_result *results, size_t count, io_error *error);
bool printer_flush(printer *p, io_error *error);
void printer_destroy(printer *p);

#endif
