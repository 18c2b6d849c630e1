/* How much of a terminal's line a UTF-8 text takes. A byte that starts no character counts as one.
 */
#ifndef GLC_COMMAND_BASE_WIDTH_H
#define GLC_COMMAND_BASE_WIDTH_H

#include "command/base/span.h"

/* The first character of a text that is not empty. `*text` moves on to the next. */
span take_character(span *text);

/* In columns: two for a Chinese character, and none for a combining accent. */
int width_of_text(span text);

#endif
