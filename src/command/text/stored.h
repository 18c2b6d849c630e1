/* What a model must hold to weigh new documents as the fit weighed its own. The stems are the
 * model's column names, and the rest is JSON in its note. */
#ifndef GLC_COMMAND_TEXT_STORED_H
#define GLC_COMMAND_TEXT_STORED_H

#include "command/text/vocabulary.h"

#include <glcluster/model.h>

/* `text_column` is --columns, or NULL. Yours to free; NULL without memory. */
char *stored_note(const language *l, const vocabulary *v, const char *text_column);

bool stored_is_of_documents(const glc_model *model);

/* `path` is for messages. `*text_column` may be NULL. Free all three, on failure too. */
bool stored_restore(const glc_model *model, const char *path, language *l, vocabulary *v,
                    char **text_column, io_error *error);

#endif
