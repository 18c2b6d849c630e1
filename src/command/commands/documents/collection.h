/* The documents, on their way from files to sparse rows:
 *
 *     collection_open, then vectorize.h or a model's vocabulary around collection_count,
 *     collection_weigh, collection_close */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_COLLECTION_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_COLLECTION_H

#include "command/arguments/options.h"
#include "command/dataset/labeling.h"
#include "command/text/corpus.h"
#include "command/text/vectors.h"
#include "command/write/output.h"

/* All zero is closed. */
typedef struct collection {
    corpus corpus;
    language language;
    bags bags;
    vocabulary vocabulary;
    bool needs_shared_term;    /* a document that shares no term gets no vector */
    glc_sparse_matrix vectors; /* a row of doubles for each document, not normalized */
    size_t dropped;            /* of those, the empty ones */
} collection;

/* Reads the first batch. `usual_column` may be NULL. Close the collection, on failure too. */
bool collection_open(collection *c, const char *path, const settings *s, const char *usual_column,
                     labeling *truth, io_error *error);

/* Counts the terms of every document by `c->language`, completes `truth`, and names the files that
 * could not be read. Fails if one of `outputs` is a document. */
bool collection_count(collection *c, const output_set *outputs, labeling *truth, io_error *error);

/* Makes the vectors by `c->vocabulary`, and notes the documents that have none. */
bool collection_weigh(collection *c, io_error *error);

static inline bool collection_lacks_vector(const collection *c, size_t i) {
    return c->vectors.starts[i] == c->vectors.starts[i + 1];
}

void collection_close(collection *c);

#endif
