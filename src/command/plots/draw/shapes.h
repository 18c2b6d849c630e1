/* Lines, bitmaps, and the colors and markers that tell series and clusters apart. Places are in CSS
 * pixels from the top left. */
#ifndef GLC_COMMAND_PLOTS_DRAW_SHAPES_H
#define GLC_COMMAND_PLOTS_DRAW_SHAPES_H

#include <cairo.h>
#include <stddef.h>
#include <stdint.h>

#define CANVAS_DENSITY 2 /* bitmap pixels to a CSS pixel, each way */

typedef struct point {
    double x, y;
} point;

typedef struct box {
    double left, top, width, height;
} box;

#define GRID_COLOR 0xECECECU
#define AXIS_COLOR 0x555555U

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

#define MARKER_CORNERS 4

/* The corners of a marker around (0, 0), and how many there are: none for a disc. */
size_t marker_corners(marker m, double radius, point corners[static MARKER_CORNERS]);

/* Every shape has about the area of a disc of this radius. */
void marker_draw(cairo_t *cr, marker m, point at, double radius, double opacity);

void draw_line(cairo_t *cr, uint32_t color, double width, point from, point to);

/* A bitmap of CANVAS_DENSITY pixels to a CSS pixel. */
void draw_bitmap(cairo_t *cr, cairo_surface_t *bitmap, point corner);

/* The middle of a bitmap's pixel pair, so that lines one pixel wide are sharp. */
double snap(double position);

#endif
