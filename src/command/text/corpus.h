/* Documents, read in batches from a folder, a table, ARFF, JSON Lines or a file with one on each
 * line. Only the latest batch's texts are in memory. */
#ifndef GLC_COMMAND_TEXT_CORPUS_H
#define GLC_COMMAND_TEXT_CORPUS_H

#include "command/read/dictionary.h"
#include "command/read/options.h"
#include "command/read/split/records.h"

typedef struct corpus_options {
    const char *column;         /* --columns: columns or fields between commas; NULL guesses */
    const char *usual_column;   /* the same, tried before guessing */
    const char *id;             /* --id: the column that names a document */
    const char *truth;          /* --truth: a column, or "folder" */
    const char *possible_truth; /* becomes `truth` by the first read, if there is such a column */
    bool rewinds_json;          /* as `table.rewindable`, but only if the input is JSON */
    /* Its threads, note, separator, quote, header, skip and encoding; `ignore`, for the columns
     * that are no details; `rewindable`; and `streaming`, for batches of what a pipe has given. */
    table_options table;
} corpus_options;

typedef struct document {
    char *name;       /* its path within the folder, its id, or its number from 1 */
    char *opening;    /* its first words */
    char *fault;      /* why it could not be read, naming the file; else NULL */
    int32_t class_id; /* -1 for none */
} document;

typedef struct corpus_format corpus_format;

/* What a batch keeps of its documents' rows. */
typedef enum corpus_rows {
    ROWS_NONE = 0,
    ROWS_CELLS,  /* a cell for each column */
    ROWS_OBJECTS /* of JSON: one cell, the object as it was written */
} corpus_rows;

/* All zero is closed. */
typedef struct corpus {
    const char *path;
    corpus_options options;
    bool is_folder;
    source *input; /* NULL for a folder */
    document *documents;
    size_t count, capacity;
    bool forgets;     /* set it, and `documents` holds only the latest batch */
    size_t forgotten; /* the documents before those */
    dictionary classes;
    /* A table's columns, or the fields of JSON so far. A folder has one, for the files' names, and
     * so have plain lines. A detail is not the text, the name or the class, and is not ignored. */
    dictionary columns;
    bool *is_detail;
    size_t detail_capacity;
    bool has_header, hides_names; /* the names come from a column that is ignored */
    char separator;
    corpus_rows keeps; /* set it before a read */
    span **rows;       /* of the batch; NULL for a row of empty cells */
    span *texts;       /* the batch: those of the last `text_count` documents */
    size_t text_count, text_bytes;
    const corpus_format *format;
    void *reader;
} corpus;

/* "-" is standard input. Close the corpus, on failure too. */
bool corpus_open(corpus *c, const char *path, const corpus_options *options, io_error *error);

/* The next batch, which is empty at the end. A corpus without documents is an error. */
bool corpus_read(corpus *c, io_error *error);

/* Starts a rewindable corpus again, without its documents and without repeating the notes. The
 * columns stay. */
bool corpus_rewind(corpus *c, io_error *error);

/* Reads a rewindable corpus again, and shows each document's row to `visit`. */
typedef bool corpus_visitor(void *user, size_t index, const span *cells, io_error *error);
bool corpus_reread(corpus *c, corpus_rows keeps, corpus_visitor *visit, void *user,
                   io_error *error);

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

static inline bool corpus_is_json(const corpus *c) {
    return c->format == &json_lines_format;
}

enum { BATCH_DOCUMENTS = 4096, BATCH_BYTES = 16 << 20, MAX_TEXT_COLUMNS = 16 };

/* Objects whose keys are data would make a table that grows with the square of their count. */
enum { MAX_JSON_COLUMNS = 1000 };

static inline bool corpus_batch_is_full(const corpus *c) {
    return c->text_count == BATCH_DOCUMENTS || c->text_bytes >= BATCH_BYTES;
}

/* Adds a document whose text is `parts`, a line each. Name and class may be empty. */
bool corpus_add(corpus *c, span name, span class_name, const span *parts, size_t part_count,
                io_error *error);

/* Keeps the row of the document that was just added, if rows are wanted. */
bool corpus_keep_row(corpus *c, const span *cells, size_t count, io_error *error);

/* Adds a column, unless `key` has come before. */
bool corpus_add_column(corpus *c, span key, span name, bool is_detail, io_error *error);

/* Sets `*ends` if the batch is full, or if it would have to wait for a slow pipe's next record. */
bool corpus_batch_ends(const corpus *c, records *text, dialect how, bool *ends, io_error *error);

#define IGNORED_BUT_USED                                                                           \
    "is in use, as the text, the name or the class; see --columns, --id and --truth"
#define NOT_UTF8_ADVICE "is not UTF-8 text; name its encoding, as in --encoding windows-1252"

/* In any letter case, and before any .gz. */
bool corpus_has_extension(const corpus *c, const char *extension);

/* Whether a column of this name is likely to hold the text. */
bool corpus_is_text_name(span name);

/* Takes the next item off a list between commas. */
span corpus_take_item(span *list);

#endif
