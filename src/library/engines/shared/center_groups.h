/* Groups of near centers, for the bounds that a row keeps on each group. Any grouping gives the
 * same labels, and a good one only gives them sooner. */
#ifndef GLC_ENGINES_SHARED_CENTER_GROUPS_H
#define GLC_ENGINES_SHARED_CENTER_GROUPS_H

#include "library/core/context.h"

/* Fills `order` with the k centers' indices, so that each run of `size` is a group. */
glc_status glc_group_centers(glc_context *ctx, const float *centers, size_t k, size_t d,
                             size_t stride, size_t size, uint32_t *order);

#endif
