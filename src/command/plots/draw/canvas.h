/* A white page to draw on with cairo, and the picture that it becomes. */
#ifndef GLC_COMMAND_PLOTS_DRAW_CANVAS_H
#define GLC_COMMAND_PLOTS_DRAW_CANVAS_H

#include "command/plots/draw/text.h"
#include "command/write/output.h"

typedef enum picture_format {
    PICTURE_SVG = 0, /* a file, and as it is an element of an HTML page: its ids are its own */
    PICTURE_PNG
} picture_format;

/* The caller sets the format, and a drawing fills in the bytes. A failed one leaves none. */
typedef struct picture {
    picture_format format;
    char *bytes; /* followed by a NUL */
    size_t size;
} picture;

/* Plans a .svg or .png file; "-" is SVG. A NULL `path` gives a NULL `*out`. */
bool picture_plan(output_set *outputs, const char *flag, const char *path, output **out,
                  io_error *error);

/* An empty picture in the format of that file. */
picture picture_for(const output *out);

/* Writes the picture, and destroys it. */
bool picture_save(picture *image, output *out, io_error *error);
void picture_destroy(picture *image);

typedef struct canvas {
    cairo_t *cr;
    picture *drawn;
    FILE *stream; /* fills it */
} canvas;

/* After success, end with canvas_close(), which also reports any failure of drawing. */
bool canvas_open(canvas *page, picture *out, double width, double height, io_error *error);

/* A title, cut to fit `room`, above a caption. Either may be NULL. */
void canvas_heading(const canvas *page, double left, double room, const char *title,
                    const char *caption);

/* An SVG also carries `title` and the NULL-ended `descriptions` as text, for search and for screen
 * readers. */
bool canvas_close(canvas *page, const char *title, const char *const *descriptions,
                  io_error *error);

bool canvas_out_of_memory(io_error *error);

#endif
