/* What rounding to working floats has cost: warnings, and refusals where a job turns on it. */
#ifndef GLC_DATA_ROUNDING_H
#define GLC_DATA_ROUNDING_H

#include "library/core/rows.h"
#include "library/data/frame.h"

typedef struct glc_rounding glc_rounding;

glc_status glc_rounding_create(glc_context *ctx, const glc_frame *frame, glc_rounding **out);
void glc_rounding_destroy(glc_rounding *rounding);

/* Sees each framed row before and after rounding. */
void glc_rounding_watch(glc_rounding *rounding, const double *exact, const float *rounded);

/* Adds what another has seen, of other rows. */
void glc_rounding_join(glc_rounding *rounding, const glc_rounding *other);

/* Adds what the other ranks have seen. */
glc_status glc_rounding_share(glc_rounding *rounding);

/* Warns of a column that was mostly flushed to zero. `rows` are all that this rank saw, still
 * unscaled.
 */
glc_status glc_rounding_warn_of_flushing(const glc_rounding *rounding, const glc_rows *rows);

/* Warns if rounding merged different values, by steps that are not small beside `radius`, the
 * clusters' typical size in working units. Only a result can tell whether the lost detail mattered.
 * True if it warned. */
bool glc_rounding_warn_of_merging(const glc_rounding *rounding, double radius);

bool glc_rounding_has_rounded(const glc_rounding *rounding);

/* Fails, naming the column that rounding has moved most. `what` cannot be told because of that. */
glc_status glc_rounding_refuse(const glc_rounding *rounding, const char *what, const char *remedy);

/* Fails unless rounding is small beside the option `name`, a `length` in working units. A length of
 * 0 asks that no two rows have become one. */
glc_status glc_rounding_check_length(const glc_rounding *rounding, const char *name, double length,
                                     const char *remedy);

/* For a fit that has run out of distinct rows: fails if there were more before rounding. */
glc_status glc_rounding_check_distinct(const glc_rounding *rounding);

/* Fails if rounding has merged a column's values in steps as large as the gap between two of these
 * k working centers, so that their rows' labels are accidents. */
glc_status glc_rounding_check_centers(const glc_rounding *rounding, const float *centers, size_t k);

#endif
