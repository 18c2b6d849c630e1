/* glcluster predict, for a model that glcluster documents saved. */
#ifndef GLC_CLI_DOCUMENTS_PREDICT_H
#define GLC_CLI_DOCUMENTS_PREDICT_H

#include "cli/syntax/options.h"
#include "output/output.h"

/* False, too, if the model cannot be read. */
bool predict_has_documents_model(const settings *s);

/* `labels_path` may be NULL. */
bool predict_documents(const settings *s, const char *labels_path, output_set *outputs,
                       io_error *error);

#endif
