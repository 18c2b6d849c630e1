/* --plot for documents. Thousands of terms cannot be drawn, so a document is placed by its cosines
 * with the centers. */
#ifndef GLC_CLI_DOCUMENTS_MAP_H
#define GLC_CLI_DOCUMENTS_MAP_H

#include "cli/documents/collection.h"
#include "cli/job/job.h"

bool map_write(const job *j, const collection *c, io_error *error);

#endif
