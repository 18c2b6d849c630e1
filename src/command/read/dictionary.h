/* Numbers texts from 0, in the order of their first appearance. */
#ifndef GLC_COMMAND_READ_DICTIONARY_H
#define GLC_COMMAND_READ_DICTIONARY_H

#include "command/base/error.h"
#include "command/base/span.h"

#include <stdint.h>

typedef struct dictionary_entry {
    char *text; /* as first seen */
    span key;   /* in the same allocation */
} dictionary_entry;

/* Zero it, use it, then free it. */
typedef struct dictionary {
    dictionary_entry *entries;
    size_t count, capacity;
    uint32_t *slots;   /* a hash table of id + 1, at most half full */
    size_t slot_count; /* a power of two */
} dictionary;

/* Texts with the same key share an id. */
bool dictionary_add(dictionary *d, span key, span text, int32_t *id, io_error *error);

/* -1 for a key that was never added. */
int32_t dictionary_find(const dictionary *d, span key);

void dictionary_free(dictionary *d);

#endif
