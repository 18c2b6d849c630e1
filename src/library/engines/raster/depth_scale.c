/* Depth is clamped to [0, 1], which is half of float32's exponents. Multiplying by a power of two
 * brings distances there without changing a bit of their mantissas, unless they underflow. */
#include "library/core/distance/metric.h"
#include "library/engines/raster/raster.h"

#include <float.h>
#include <math.h>

/* No point is farther from a center than the corner of the points' bounding box. Manhattan
 * distance bounds Chebyshev's too. */
static double greatest_dist2(const glc_raster *raster, const float *center, size_t d) {
    double sum = 0;
    for (size_t j = 0; j < d; j++) {
        const double below = (double)center[j] - raster->low[j];
        const double above = (double)raster->high[j] - center[j];
        const double apart = below > above ? below : above;
        sum += glc_metric_is_squared(raster->metric) ? apart * apart : apart;
    }
    return sum;
}

glc_depth_scale glc_raster_depth_scale(const glc_raster *raster, const float *centers, size_t k) {
    const glc_rows *rows = raster->host.base.rows;
    /* 1 - cos is 0, or lies between 2^-24 and 2, which rounding may just pass. */
    if (glc_metric_is_angular(rows->metric)) return (glc_depth_scale){0.25F, false};
    double bound = 0x1p-100;
    for (size_t c = 0; c < k; c++)
        bound = fmax(bound, greatest_dist2(raster, centers + c * rows->d, rows->d));
    /* The rule's d / 4 + 4 roundings add under 1%. In the rule's range this is at least -124. */
    const int exponent = -1 - ilogb(1.01 * bound);
    /* Fixed-point depth loses small distances long before they underflow. */
    if (raster->backend->depth_step > 0) return (glc_depth_scale){ldexpf(1, exponent), false};

    /* A difference that is not zero is at least the finest step of the points or the centers. */
    glc_range range;
    (void)glc_find_range(raster->gl->ctx, centers, k, rows->d, rows->d, &range);
    const int finest = range.low < rows->x_range.low ? range.low : rows->x_range.low;
    const int power = glc_metric_is_squared(rows->metric) ? 2 : 1;
    return (glc_depth_scale){ldexpf(1, exponent), power * finest + exponent < FLT_MIN_EXP - 1};
}
