/* --plot for documents. Thousands of terms cannot be drawn, so a document is placed by its cosines
 * with the centers. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_MAP_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_MAP_H

#include "command/commands/documents/collection.h"
#include "command/job/job.h"

bool map_write(const job *j, const collection *c, io_error *error);

#endif
