/* What the readers need to know of UTF-8, whatever the program's locale. */
#ifndef GLC_COMMAND_BASE_UNICODE_H
#define GLC_COMMAND_BASE_UNICODE_H

#include "command/base/span.h"

bool unicode_is_valid(span text);

/* An order in which letter case does not count. */
int unicode_compare_letters(span a, span b);

/* Equal but for letter case. */
bool unicode_same_letters(span a, span b);

/* Valid text in lower case and in the normal form NFKC, for free(). NULL when memory runs out. */
char *unicode_fold(span text);

#endif
