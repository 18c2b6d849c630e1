/* The centers of a picture's pixels, as colors. */
#ifndef GLC_COMMAND_READ_PALETTE_H
#define GLC_COMMAND_READ_PALETTE_H

#include "command/read/table.h"

typedef struct palette_color {
    uint8_t rgb[3];
    char hex[sizeof "#rrggbb"];
} palette_color;

/* Whether `t` is a picture whose centers are colors: it has all three columns in use, and `metric`
 * does not reduce a row to its direction. */
bool palette_applies(const table *t, glc_metric metric);

/* The nearest color of 8 bits to `center`, where palette_applies(). */
palette_color palette_color_of(const table *t, const double *center);

#endif
