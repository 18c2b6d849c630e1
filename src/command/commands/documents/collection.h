/* The documents, on their way from files to sparse rows:
 *
 *     collection_open, then vectorize.h or a model's vocabulary around collection_count,
 *     collection_weigh, collection_close
 *
 * With a vocabulary at hand, collection_weigh_batch() takes them a batch at a time instead. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_COLLECTION_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_COLLECTION_H

#include "command/arguments/options.h"
#include "command/dataset/labeling.h"
#include "command/text/corpus.h"
#include "command/text/vectors.h"
#include "command/write/output.h"

#include <jansson.h>

/* The first few names of many. */
typedef struct name_list {
    size_t count;
    char text[400];
} name_list;

/* All zero is closed. */
typedef struct collection {
    corpus corpus;
    language language;
    bags bags;
    vocabulary vocabulary;
    bool needs_shared_term;    /* a document that shares no term gets no vector */
    glc_sparse_matrix vectors; /* a row of doubles for each document, not normalized */
    /* Of all the batches so far: */
    size_t count, nonzeros;
    size_t dropped; /* the documents without a vector */
    name_list blank, termless;
    json_t *unreadable, *empty; /* all their names, for --json alone */
} collection;

/* How the settings ask for documents to be read. */
corpus_options collection_options(const settings *s, const labeling *truth);

/* Reads nothing yet. Close the collection, on failure too. */
bool collection_open(collection *c, const char *path, const settings *s,
                     const corpus_options *options, const labeling *truth, io_error *error);

/* The next batch of texts, which is empty at the end. */
bool collection_read(collection *c, labeling *truth, io_error *error);

/* Counts the terms of this batch and all the others by `c->language`, completes `truth`, and names
 * the files that could not be read. Fails if one of `outputs` is a document. */
bool collection_count(collection *c, const output_set *outputs, labeling *truth, io_error *error);

/* Makes the vectors by `c->vocabulary`, and notes the documents that have none. */
bool collection_weigh(collection *c, io_error *error);

/* Counts and weighs the latest batch alone, in a corpus that forgets. After the last one,
 * collection_end() completes `truth` and gives the notes. */
bool collection_weigh_batch(collection *c, const output_set *outputs, labeling *truth,
                            io_error *error);
bool collection_end(const collection *c, labeling *truth, io_error *error);

static inline bool collection_lacks_vector(const collection *c, size_t i) {
    return c->vectors.starts[i] == c->vectors.starts[i + 1];
}

void collection_close(collection *c);

#endif
