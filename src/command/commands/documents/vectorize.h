/* From the options to a language, a vocabulary and the vectors of a collection. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_VECTORIZE_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_VECTORIZE_H

#include "command/commands/documents/collection.h"

/* Finds mistakes in the options before the long work, and reads --reference. Free `icf`, on failure
 * too. */
bool vectorize_check(const settings *s, const output_set *outputs, reference *icf, io_error *error);

/* For an open collection: what the options say, or else the reference or the first batch. */
bool vectorize_choose_language(collection *c, const settings *s, const reference *icf,
                               io_error *error);

/* For a counted collection: chooses the vocabulary, and makes the vectors. */
bool vectorize(collection *c, const settings *s, const reference *icf, io_error *error);

#endif
