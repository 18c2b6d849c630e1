/* Documents, read in batches from a folder, a table, ARFF, JSON Lines or a file with one on each
 * line. Only the latest batch's texts are in memory. */
#ifndef GLC_COMMAND_TEXT_CORPUS_H
#define GLC_COMMAND_TEXT_CORPUS_H

#include "command/read/dictionary.h"
#include "command/read/options.h"
#include "command/read/source.h"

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
    source *input; /* NULL for a folder */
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

/* The rest is for the kinds of input: what each gives a corpus, and what it may call. */
struct corpus_format {
    size_t reader_size;
    /* The reader starts zeroed, and is closed even after a failure. */
    bool (*open)(corpus *c, io_error *error);
    /* Adds documents until the batch is full or the input ends. */
    bool (*read)(corpus *c, io_error *error);
    void (*close)(void *reader);
};

extern const corpus_format folder_format, json_lines_format, rows_format;

enum { BATCH_DOCUMENTS = 4096, BATCH_BYTES = 16 << 20, MAX_TEXT_COLUMNS = 16 };

static inline bool corpus_batch_is_full(const corpus *c) {
    return c->text_count == BATCH_DOCUMENTS || c->text_bytes >= BATCH_BYTES;
}

/* Adds a document whose text is `parts`, a line each. Name and class may be empty. */
bool corpus_add(corpus *c, span name, span class_name, const span *parts, size_t part_count,
                io_error *error);

#define NOT_UTF8_ADVICE "is not UTF-8 text; name its encoding, as in --encoding windows-1252"

/* In any letter case, and before any .gz. */
bool corpus_has_extension(const corpus *c, const char *extension);

/* Whether a column of this name is likely to hold the text. */
bool corpus_is_text_name(span name);

/* Takes the next item off a list between commas. */
span corpus_take_item(span *list);

#endif
