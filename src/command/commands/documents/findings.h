/* What a run has found out about its topics: the facts behind the summary, --json and the page. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_FINDINGS_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_FINDINGS_H

#include "command/commands/documents/collection.h"
#include "command/job/job.h"
#include "command/profile/details.h"
#include "command/text/topics.h"

/* All zero is empty. */
typedef struct findings {
    topic *topics;
    /* The rest is only for --json and the page. */
    details details; /* its clusters and mixes */
    mix truth;       /* of the classes in those clusters */
    const char **class_names;
    size_t class_count;
} findings;

/* Free `out`, on failure too. */
bool findings_gather(findings *out, const job *j, collection *c, io_error *error);
void findings_free(findings *f);

#endif
