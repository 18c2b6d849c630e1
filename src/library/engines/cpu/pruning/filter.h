/* The dot-product filter: finds nearest centers with a third of the rule's arithmetic, and asks the
 * rule only about close calls. It also bounds true distances, which is what pruning lives on. */
#ifndef GLC_ENGINES_CPU_PRUNING_FILTER_H
#define GLC_ENGINES_CPU_PRUNING_FILTER_H

#include "library/engines/shared/kernels.h"

#include <math.h>

/* Bounds. Let u = 2^-24. The rule rounds a difference, which it squares, then the square, then at
 * most ceil(d / 4) + 1 sums of positive terms, and never underflows. So dist2 is within a factor
 * 1 +- p of the true square, p = (d / 4 + 5) u to first order, and the rule strictly prefers center
 * a to center j whenever, in true distances,
 *
 *     margin = |x - j| - (1 + p) |x - a| > 0.
 *
 * An *upper bound* is at least (1 + p) |x - a|, and a *lower bound* at most |x - j|. The root of a
 * dist2 becomes either by a factor 1 +- (d / 2 + 32) u. That is 1.5 p; then d u / 8 for higher
 * orders, ample as d <= 2^20; and over 20 u for the root, the product and a few later additions. */
static inline float glc_rounding_slack(size_t d) {
    return (float)(d + 64) * 0x1p-25F;
}

static inline float glc_upper_bound(float dist2, float slack) {
    return sqrtf(dist2) * (1 + slack);
}

static inline float glc_lower_bound(float dist2, float slack) {
    return sqrtf(dist2 > 0 ? dist2 : 0) * (1 - slack);
}

/* What the filter found for each row of a strip, among the listed centers. */
typedef struct glc_winners {
    int32_t label[GLC_STRIP_ROWS]; /* the rule's choice */
    float upper[GLC_STRIP_ROWS];   /* to that center */
    float lower[GLC_STRIP_ROWS];   /* to all the others */
} glc_winners;

/* Destroy the filter even if this fails. */
glc_status glc_filter_create(glc_context *ctx, const glc_rows *rows, size_t k, glc_filter *filter);
void glc_filter_destroy(glc_filter *filter);

/* A strip's buffers take this much memory, of any alignment. */
size_t glc_strip_bytes(const glc_filter *filter);
void glc_strip_place(const glc_filter *filter, unsigned char *memory, glc_strip *strip);

/* Threads may set different centers at once. */
void glc_filter_set_center(glc_filter *filter, size_t index, const float *center);

void glc_filter_decide(const glc_filter *filter, glc_strip *strip, glc_winners *winners);

#endif
