/* Pruning for wide rows: Yinyang's bounds (Ding and others, 2015), over rows quantized to bytes.
 *
 * The centers fall into *groups* of near ones. A row keeps an upper bound to its own center, and
 * for each group a lower bound to the others in it. Only groups whose bound has failed are scored,
 * and in bytes, which take a quarter of the memory and, on recent processors, of the time. That
 * leaves a few *candidates*. Where there are several, the row itself is read to tell them apart. */
#ifndef GLC_ENGINES_CPU_PRUNING_GROUPS_H
#define GLC_ENGINES_CPU_PRUNING_GROUPS_H

#include "library/engines/cpu/pruning/filter.h"

enum { GLC_BATCH_ROWS = 256 }; /* that are decided at once, at most */

typedef struct glc_group_bounds glc_group_bounds;

/* A batch of rows, and what was found for each, as in glc_winners. */
typedef struct glc_batch {
    const size_t *row;
    size_t count;
    int32_t label[GLC_BATCH_ROWS];
    float upper[GLC_BATCH_ROWS], lower[GLC_BATCH_ROWS];
} glc_batch;

/* `*out` stays NULL where groups would not pay, or not fit. Destroy them even if this fails. */
glc_status glc_group_bounds_create(glc_context *ctx, const glc_rows *rows, const glc_filter *filter,
                                   glc_group_bounds **out);
void glc_group_bounds_destroy(glc_group_bounds *groups);

/* The most rows that a batch may have. */
size_t glc_group_bounds_batch(const glc_group_bounds *groups);

/* Takes the filter's centers, each of which has moved by at most its step. */
void glc_group_bounds_follow(glc_group_bounds *groups, const float *steps);

/* Quantizes rows, which are then without bounds. Every row needs that once. */
void glc_group_bounds_admit(glc_group_bounds *groups, size_t first, size_t count);

/* False, with nothing changed, where the bytes cannot tell the centers apart. */
bool glc_group_bounds_decide(glc_group_bounds *groups, unsigned thread, const int32_t *labels,
                             glc_batch *batch);

/* Drops the bounds of a row whose label was changed in another way. */
void glc_group_bounds_forget(glc_group_bounds *groups, size_t row);

#endif
