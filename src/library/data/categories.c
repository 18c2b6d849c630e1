#include "library/data/categories.h"

#include <math.h>
#include <stdlib.h>

/* A category of nearly one value has hardly any variance. Bringing that to 1 would throw its few
 * other rows so far out that they took a cluster. With this floor, two values lie at most 4 apart.
 */
#define LEAST_VARIANCE 0.125

static int ascending(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

glc_status glc_categories_check(glc_context *ctx, size_t d, const uint32_t *categories) {
    if (!categories) return GLC_OK;
    uint32_t *runs = glc_alloc(ctx, d, sizeof *runs);
    if (!runs) return GLC_ERR_MEMORY;
    size_t count = 0;
    for (size_t j = 0; j < d; j++)
        if (categories[j] != 0 && (j == 0 || categories[j] != categories[j - 1]))
            runs[count++] = categories[j];
    qsort(runs, count, sizeof *runs, ascending);
    uint32_t parted = 0;
    for (size_t i = 1; i < count && !parted; i++) parted = runs[i] == runs[i - 1] ? runs[i] : 0;
    free(runs);
    if (!parted) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "other columns stand between the indicators of category %u; put them side by "
                    "side",
                    parted);
}

size_t glc_category_size(const glc_frame *frame, size_t column) {
    if (!glc_is_indicator(frame, column)) return 0;
    const uint32_t *numbers = frame->categories;
    if (column > 0 && numbers[column - 1] == numbers[column]) return 0;
    size_t end = column + 1;
    while (end < frame->d && numbers[end] == numbers[column]) end++;
    return end - column;
}

double glc_category_width(glc_scale scale, glc_metric metric, size_t size, double variance) {
    if (scale != GLC_SCALE_MINMAX) return sqrt(fmax(variance, LEAST_VARIANCE));
    /* Two values differ by 1 in two indicators, unless there is only one. */
    if (size == 1 || metric == GLC_METRIC_CHEBYSHEV) return 1;
    return metric == GLC_METRIC_MANHATTAN ? 2 : sqrt(2);
}
