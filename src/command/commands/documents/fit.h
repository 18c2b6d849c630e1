/* A collection's vectors, into the library and through k-means or flocking. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_FIT_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_FIT_H

#include "command/commands/documents/collection.h"
#include "command/job/job.h"

/* Finds mistakes in the options before the long work. Without `fits` no -k is needed. */
bool fit_check(const settings *s, bool fits, io_error *error);

/* Makes `j->input.data`, which carries the vocabulary into a model. */
bool fit_load(job *j, const collection *c, io_error *error);

/* Runs the method, and writes --plot. */
bool fit_topics(job *j, const collection *c, io_error *error);

#endif
