/* An index of one attribute's keys over a short span of positions, dealt into buckets by a counting
 * sort. For equalities a key's bucket is a hash. For ranges it grows with the key, so a range's
 * buckets are neighbors. Either way a probe yields a slice of candidates, still to be checked. */
#ifndef GLC_METHODS_JOIN_CPU_INDEX_H
#define GLC_METHODS_JOIN_CPU_INDEX_H

#include "library/methods/join/joiner.h"

typedef struct glc_join_index {
    bool ordered;
    uint32_t least, greatest; /* among the keys, if ordered */
    uint32_t shift;
    uint32_t *starts;    /* of each bucket, and the end of the last */
    uint32_t *positions; /* ascending within a bucket; in the same allocation */
    size_t capacity;
} glc_join_index;

/* False if memory ran out. */
bool glc_join_index_build(glc_join_index *index, const uint32_t *keys, glc_join_span span,
                          bool ordered);
void glc_join_index_free(glc_join_index *index);

static inline uint32_t glc_join_bucket(const glc_join_index *index, uint32_t key) {
    return (index->ordered ? key - index->least : key * 0x9E3779B1U) >> index->shift;
}

/* The entries of `positions` that may have keys from `low` to `high`: one key, unless ordered. */
static inline glc_join_span glc_join_index_probe(const glc_join_index *index, uint32_t low,
                                                 uint32_t high) {
    if (index->ordered) {
        if (low < index->least) low = index->least;
        if (high > index->greatest) high = index->greatest;
        if (low > high) return (glc_join_span){0, 0};
    }
    return (glc_join_span){index->starts[glc_join_bucket(index, low)],
                           index->starts[glc_join_bucket(index, high) + 1]};
}

#endif
