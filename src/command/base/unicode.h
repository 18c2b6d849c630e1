/* What the command needs to know of UTF-8, whatever the program's locale. */
#ifndef GLC_COMMAND_BASE_UNICODE_H
#define GLC_COMMAND_BASE_UNICODE_H

#include "command/base/span.h"

#include <stdint.h>

enum { NOT_UTF8 = -1 };

/* The first character of a text that is not empty. `*text` moves on to the next. Its code point
 * goes to `*code` unless that is NULL. A byte that starts no character is taken alone, as NOT_UTF8.
 */
span unicode_take(span *text, int32_t *code);

/* The first `bytes` of the text, or fewer where that would cut a character. */
span unicode_prefix(span text, size_t bytes);

/* In a terminal's columns: two for a Chinese character, and none for a combining accent. */
int unicode_width(span text);

bool unicode_is_valid(span text);

/* An order in which letter case does not count. */
int unicode_compare_letters(span a, span b);

/* Equal but for letter case. */
bool unicode_same_letters(span a, span b);

/* Valid text in lower case and in the normal form NFKC, for free(). NULL when memory runs out. */
char *unicode_fold(span text);

#endif
