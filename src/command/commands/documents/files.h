/* The files of a run on documents. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_FILES_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_FILES_H

#include "command/commands/documents/collection.h"

#include <glcluster/result.h>

/* As CSV, each document's name and cluster under a header; as .npy, the clusters alone. */
bool files_write_labels(output *out, const corpus *from, const int32_t *labels, io_error *error);

/* In CSV, under the terms' words. */
bool files_write_centers(output *out, const collection *c, const glc_result *r, io_error *error);

bool files_write_reference(output *out, const collection *c, io_error *error);

#endif
