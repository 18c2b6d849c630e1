/* How numbered rows are dealt to the ranks: in runs, in rank order. */
#ifndef GLC_CORE_SPLIT_H
#define GLC_CORE_SPLIT_H

#include "library/core/context.h"

/* This rank has rows `first` to `first + count - 1` of `total`. */
typedef struct glc_split {
    uint64_t first, count, total;
} glc_split;

/* From each rank's own count. */
glc_status glc_split_find(glc_context *ctx, size_t count, glc_split *split);

static inline bool glc_split_owns(const glc_split *split, uint64_t row) {
    return row >= split->first && row - split->first < split->count;
}

#endif
