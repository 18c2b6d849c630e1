/* Disjoint sets as a forest: parents[i] is i at a root. Threads may find and unite at once, and the
 * sets and their roots end the same in any order. */
#ifndef GLC_METHODS_SPATIAL_UNION_FIND_H
#define GLC_METHODS_SPATIAL_UNION_FIND_H

#include "library/os/compiler.h"

#include <stddef.h>

static inline void glc_make_sets(uint32_t *parents, size_t count) {
    for (size_t i = 0; i < count; i++) parents[i] = (uint32_t)i;
}

/* Halves the path. A race can only put one ancestor in the place of another.
 * NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes it */
static inline uint32_t glc_find_root(uint32_t *parents, uint32_t i) {
    for (;;) {
        const uint32_t parent = GLC_ATOMIC_LOAD(&parents[i]);
        const uint32_t above = GLC_ATOMIC_LOAD(&parents[parent]);
        if (above == parent) return parent;
        GLC_ATOMIC_STORE(&parents[i], above);
        i = above;
    }
}

/* Merges the sets of a and b, and returns false if they were one already. The root is the member
 * with the lowest key, or with the lowest number if `keys` is NULL. */
static inline bool glc_unite(uint32_t *parents, const uint32_t *keys, uint32_t a, uint32_t b) {
    for (;;) {
        a = glc_find_root(parents, a);
        b = glc_find_root(parents, b);
        if (a == b) return false;
        const bool keeps_a = keys ? keys[a] < keys[b] : a < b;
        uint32_t child = keeps_a ? b : a;
        if (GLC_COMPARE_EXCHANGE(&parents[child], &child, keeps_a ? a : b)) return true;
    }
}

#endif
