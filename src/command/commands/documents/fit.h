/* A collection's vectors, into the library and through k-means. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_FIT_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_FIT_H

#include "command/commands/documents/collection.h"
#include "command/job/job.h"

/* Finds mistakes in the options before the long work. */
bool fit_check(const settings *s, io_error *error);

/* Makes `j->input.data`, which carries the vocabulary into a model. */
bool fit_load(job *j, const collection *c, io_error *error);

/* A job_method's fit. */
bool fit_kmeans(const job *j, uint32_t k, glc_result **out, io_error *error);

#endif
