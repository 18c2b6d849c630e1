/* Documents, read in batches from a folder, a table, ARFF, JSON Lines or a file with one on each
 * line. Only the latest batch's texts are in memory. */
#ifndef GLC_COMMAND_TEXT_CORPUS_H
#define GLC_COMMAND_TEXT_CORPUS_H

#include "command/read/dictionary.h"
#include "command/read/table.h"

typedef struct corpus_options {
    const char *column;         /* --columns: columns or fields between commas; NULL guesses */
    const char *usual_column;   /* the same, tried before guessing */
    const char *id;             /* --id: the column that names a document */
    const char *truth;          /* --truth: a column, or "folder" */
    const char *possible_truth; /* becomes `truth` by the first read, if there is such a column */
    table_options table;        /* its threads, note, separator, quote, header, skip and encoding */
} corpus_options;

typedef struct document {
    char *name;       /* its path within the folder, its id, or its number from 1 */
    char *opening;    /* its first words */
    char *fault;      /* why it could not be read, naming the file; else NULL */
    int32_t class_id; /* -1 for none */
} document;

typedef struct corpus_format corpus_format;

/* All zero is closed. */
typedef struct corpus {
    const char *path;
    corpus_options options;
    bool is_folder;
    document *documents;
    size_t count, capacity;
    dictionary classes;
    span *texts; /* the batch: those of the last `text_count` documents */
    size_t text_count, text_bytes;
    const corpus_format *format;
    void *reader;
} corpus;

/* "-" is standard input. Close the corpus, on failure too. */
bool corpus_open(corpus *c, const char *path, const corpus_options *options, io_error *error);

/* The next batch, which is empty at the end. A corpus without documents is an error. */
bool corpus_read(corpus *c, io_error *error);

/* The path of a folder's document. Yours to free; NULL without memory. */
char *corpus_file(const corpus *c, const char *name);

void corpus_close(corpus *c);

#endif
