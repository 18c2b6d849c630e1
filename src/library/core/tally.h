/* Counts 64-bit keys, and numbers them in the order in which they first came. */
#ifndef GLC_CORE_TALLY_H
#define GLC_CORE_TALLY_H

#include "library/core/context.h"

typedef struct glc_tally_entry {
    uint64_t key, count;
} glc_tally_entry;

/* All zero is empty. */
typedef struct glc_tally {
    glc_tally_entry *entries;
    size_t size;
    size_t *slots; /* open addressing: an entry's index plus one, or zero */
    size_t slot_count;
} glc_tally;

/* `*index` is the key's entry. */
glc_status glc_tally_add(glc_context *ctx, glc_tally *tally, uint64_t key, uint64_t count,
                         size_t *index);
void glc_tally_free(glc_tally *tally);

#endif
