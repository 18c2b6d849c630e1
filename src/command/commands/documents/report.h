/* A finished run on documents, told to a person or a script. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_REPORT_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_REPORT_H

#include "command/commands/documents/collection.h"
#include "command/job/job.h"
#include "command/runtime/json.h"

#include <stdio.h>

/* The lines, or the members, that tell what was read and how it was weighed. */
void report_print_input(FILE *to, const collection *c);
json_t *report_json_of_input(const collection *c);

/* Writes --report, and prints the job's summary and topics, or its JSON. For the first and the
 * last, the corpus must be rewindable. */
bool report_topics(const job *j, collection *c, io_error *error);

#endif
