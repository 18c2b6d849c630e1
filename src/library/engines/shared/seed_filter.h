/* An 8-bit copy of the rows, which tells the host's seeder the few that a candidate may win. */
#ifndef GLC_ENGINES_SHARED_SEED_FILTER_H
#define GLC_ENGINES_SHARED_SEED_FILTER_H

#include "library/engines/seeder.h"

/* A bit for each row of a segment. */
typedef uint64_t glc_row_set[GLC_MAX_SEGMENT_ROWS / 64];

typedef struct glc_seed_filter glc_seed_filter;

/* `*out` stays NULL if a filter would not pay or not fit. Destroy it after a failure too. */
glc_status glc_seed_filter_create(const glc_seeder *seeder, glc_seed_filter **out);
void glc_seed_filter_destroy(glc_seed_filter *filter);

void glc_seed_filter_offer(glc_seed_filter *filter, const float *candidates, size_t count);

/* Of the listed rows of the segment that begins at `first`, marks for each candidate those whose D
 * it may lower, and returns how many marks it made. `least` is the segment's. */
size_t glc_seed_filter_run(const glc_seed_filter *filter, size_t first, const uint16_t *offsets,
                           size_t count, const float *least, glc_row_set *passed);

#endif
