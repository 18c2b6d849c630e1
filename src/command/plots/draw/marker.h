/* Colors and shapes that tell series and clusters apart. */
#ifndef GLC_COMMAND_PLOTS_DRAW_MARKER_H
#define GLC_COMMAND_PLOTS_DRAW_MARKER_H

#include "command/plots/draw/canvas.h"

#include <stdint.h>

#define MARKER_HUES 7 /* the colors before black */
#define MARKER_COLORS 8
#define MARKER_GRAY 0xB0B0B0U
#define MARKER_INK 0x1A1A1AU
#define MARKER_PAPER 0xFFFFFFU

typedef struct marker {
    uint32_t color; /* 0xRRGGBB */
    unsigned shape; /* 0 is a disc; the shapes repeat */
} marker;

/* The first 56 differ in color or in shape. */
marker marker_at(size_t index);

void marker_use_color(cairo_t *cr, uint32_t color, double opacity);

/* Every shape has about the area of a disc of this radius. */
void marker_draw(cairo_t *cr, marker m, point at, double radius, double opacity);

#endif
