/* Exact 32-bit keys for any values: their ranks among the distinct values that are alive. */
#ifndef GLC_METHODS_JOIN_RANKS_H
#define GLC_METHODS_JOIN_RANKS_H

#include "library/methods/join/value.h"

typedef struct glc_rank_item {
    glc_join_value value;
    uint32_t *key;
} glc_rank_item;

/* Room for `capacity` items, kept from batch to batch. */
typedef struct glc_ranker {
    size_t capacity;
    glc_rank_item *items;
    struct glc_rank_entry *entries; /* twice as many, to sort between */
    glc_join_value *values;         /* the one of each key */
    uint32_t *table;                /* spare: a number for each key */
} glc_ranker;

glc_status glc_ranker_reserve(glc_context *ctx, glc_ranker *ranker, size_t count);
void glc_ranker_free(glc_ranker *ranker);

/* Gives the first `count` items keys from `first_key` on, and returns the key after the last.
 * Unless `ordered`, texts are numbered in any order. */
uint32_t glc_rank(glc_ranker *ranker, size_t count, bool ordered, uint32_t first_key);

#endif
