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

enum { MOST_AXES = 64 };

/* Where a plot puts each document: where it flew, or at its cosines with the first centers. It
 * must stay at one address. */
typedef struct places {
    dataset shown;
    float *cosines;
    const char *names[MOST_AXES];
    char texts[MOST_AXES][40];
} places;

/* Free `out`, on failure too. */
bool places_find(const job *j, const collection *c, places *out, io_error *error);
void places_free(places *p);

#endif
