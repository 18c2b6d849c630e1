/* When two cells hold the same value of a category. */
#ifndef GLC_COMMAND_READ_CATEGORIES_VALUE_H
#define GLC_COMMAND_READ_CATEGORIES_VALUE_H

#include "command/base/error.h"
#include "command/base/span.h"

/* Holds the latest text and the latest key. Zero it, use it, then free it. */
typedef struct value_buffer {
    char *text, *key;
    size_t text_capacity, key_capacity;
} value_buffer;

/* The cell on one line, with single spaces between its words and none around them. */
bool value_tidy(value_buffer *b, span cell, span *text, io_error *error);

/* Equal for tidy texts that differ only in letter case, in how their letters are encoded, or in a
 * final full stop, as "Mr." and "mr" do. */
bool value_key(value_buffer *b, span text, span *key, io_error *error);

void value_buffer_free(value_buffer *b);

#endif
