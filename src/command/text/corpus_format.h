/* What a kind of input gives a corpus, and what it may call. */
#ifndef GLC_COMMAND_TEXT_CORPUS_FORMAT_H
#define GLC_COMMAND_TEXT_CORPUS_FORMAT_H

#include "command/read/source.h"
#include "command/text/corpus.h"

struct corpus_format {
    /* Sets `c->reader`, which is closed even after a failure. Takes `input`; a folder has none. */
    bool (*open)(corpus *c, source *input, io_error *error);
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
