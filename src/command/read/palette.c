#include "command/read/palette.h"

#include <math.h>
#include <stdio.h>

bool palette_applies(const table *t, glc_metric metric) {
    return table_image(t) && table_feature_count(t) == 3 &&
           (metric == GLC_METRIC_EUCLIDEAN || metric == GLC_METRIC_MANHATTAN ||
            metric == GLC_METRIC_CHEBYSHEV);
}

palette_color palette_color_of(const table *t, const double *center) {
    palette_color c = {0};
    for (size_t j = 0; j < 3; j++)
        c.rgb[table_feature_numbers(t)[j] - 1] = (uint8_t)lround(fmin(fmax(center[j], 0), 255));
    (void)snprintf(c.hex, sizeof c.hex, "#%02x%02x%02x", c.rgb[0], c.rgb[1], c.rgb[2]);
    return c;
}
