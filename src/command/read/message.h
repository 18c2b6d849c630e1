/* The pieces that the readers' notes and errors share. */
#ifndef GLC_COMMAND_READ_MESSAGE_H
#define GLC_COMMAND_READ_MESSAGE_H

#include "command/base/error.h"
#include "command/base/span.h"
#include "command/read/options.h"

#include <inttypes.h>

/* A short text, returned by value so that it can be an argument: `excerpt(cell).text`. */
typedef struct phrase {
    char text[96];
} phrase;

/* The start of a user's text, safe for a terminal. */
phrase excerpt(span text);

/* "3 (height)", or "3" for a column without a name. `index` counts from 0. */
phrase column_label(size_t index, const char *name);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static inline bool io_fail_memory(io_error *error) {
    io_fail(error, "out of memory while reading the table");
    return false;
}

void io_note(const table_options *options, const char *format, ...) GLC_PRINTF(2);

/* As io_fail(), behind "FILE, line 3: ". */
bool io_fail_at(io_error *error, const char *file, uint64_t line, const char *format, ...)
    GLC_PRINTF(4);

#define IS_NOT_UTF8 "is not UTF-8 text; name the file's encoding, as in --encoding windows-1252"

#endif
