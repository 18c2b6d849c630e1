/* Categories: runs of 0/1 indicator columns, which are scaled together. */
#ifndef GLC_DATA_CATEGORIES_H
#define GLC_DATA_CATEGORIES_H

#include "library/data/frame.h"

/* Fails unless each category's columns stand side by side. `categories` may be NULL. */
glc_status glc_categories_check(glc_context *ctx, size_t d, const uint32_t *categories);

static inline bool glc_is_indicator(const glc_frame *frame, size_t column) {
    return frame->categories && frame->categories[column] != 0;
}

/* How many indicators the category has that begins at `column`; 0 if none begins there. */
size_t glc_category_size(const glc_frame *frame, size_t column);

/* What all `size` indicators are divided by, given the sum of their variances. Both are in the
 * input's units. */
double glc_category_width(glc_scale scale, glc_metric metric, size_t size, double variance);

#endif
