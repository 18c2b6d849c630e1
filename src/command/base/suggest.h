/* "Did you mean": the known word nearest to a mistyped one. */
#ifndef GLC_COMMAND_BASE_SUGGEST_H
#define GLC_COMMAND_BASE_SUGGEST_H

#include <stddef.h>

/* Set `typed` and leave the rest zero. */
typedef struct suggestion {
    const char *typed;
    const char *word; /* NULL while nothing has come near enough */
    size_t distance;
} suggestion;

void suggestion_consider(suggestion *nearest, const char *word);

#endif
