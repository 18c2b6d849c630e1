/* A white page to draw on with cairo, in CSS pixels from the top left. */
#ifndef GLC_COMMAND_PLOTS_DRAW_CANVAS_H
#define GLC_COMMAND_PLOTS_DRAW_CANVAS_H

#include "command/plots/draw/picture.h"

#include <cairo.h>
#include <stdio.h>

#define CANVAS_DENSITY 2 /* bitmap pixels to a CSS pixel, each way */

typedef struct point {
    double x, y;
} point;

typedef struct box {
    double left, top, width, height;
} box;

/* It must stay at one address while it is open. */
typedef struct canvas {
    cairo_t *cr;
    picture_format format;
    FILE *stream; /* fills `drawn` */
    picture drawn;
} canvas;

/* After success, end with canvas_close(), which also reports any failure of drawing. */
bool canvas_open(canvas *page, picture_format format, double width, double height, io_error *error);

/* An SVG also carries `title` and the NULL-ended `descriptions` as text, for search and for screen
 * readers. */
bool canvas_close(canvas *page, const char *title, const char *const *descriptions, picture *out,
                  io_error *error);

bool canvas_out_of_memory(io_error *error);

#endif
