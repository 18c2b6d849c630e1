/* glcluster predict, for a model that glcluster documents saved. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_PREDICT_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_PREDICT_H

#include "command/arguments/options.h"
#include "command/write/output.h"

/* False, too, if the model cannot be read. */
bool predict_has_documents_model(const settings *s);

/* `labels_path` may be NULL. */
bool predict_documents(const settings *s, const char *labels_path, output_set *outputs,
                       io_error *error);

#endif
