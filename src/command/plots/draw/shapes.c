#include "command/plots/draw/shapes.h"

#include <math.h>

/* Okabe and Ito's colors, which stay apart under the common kinds of color blindness. Those that
 * are strongest on white come first. */
static const uint32_t colors[MARKER_COLORS] = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                               0x56B4E9, 0xD55E00, 0xF0E442, 0x000000};

/* Regular polygons; `turn` is the first corner's angle, in turns clockwise from the right. */
static const struct {
    int corners;
    double turn;
} shapes[] = {{0, 0}, {3, 0.75}, {4, 0.125}, {4, 0}, {3, 0.25}, {3, 0}, {3, 0.5}};
#define SHAPES (sizeof shapes / sizeof *shapes)

marker marker_at(size_t index) {
    return (marker){colors[index % MARKER_COLORS], (unsigned)(index % SHAPES)};
}

void marker_use_color(cairo_t *cr, uint32_t color, double opacity) {
    cairo_set_source_rgba(cr, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
                          (color & 255) / 255.0, opacity);
}

size_t marker_corners(marker m, double radius, point corners[static MARKER_CORNERS]) {
    const int count = shapes[m.shape % SHAPES].corners;
    for (int i = 0; i < count; i++) {
        const double wedge = 2 * M_PI / count;
        const double extent = radius * sqrt(wedge / sin(wedge));
        const double angle = 2 * M_PI * shapes[m.shape % SHAPES].turn + i * wedge;
        corners[i] = (point){extent * cos(angle), extent * sin(angle)};
    }
    return (size_t)count;
}

void marker_draw(cairo_t *cr, marker m, point at, double radius, double opacity) {
    point corners[MARKER_CORNERS];
    const size_t count = marker_corners(m, radius, corners);
    cairo_new_path(cr);
    if (count == 0) cairo_arc(cr, at.x, at.y, radius, 0, 2 * M_PI);
    for (size_t i = 0; i < count; i++) cairo_line_to(cr, at.x + corners[i].x, at.y + corners[i].y);
    marker_use_color(cr, m.color, opacity);
    cairo_fill(cr);
}

void draw_line(cairo_t *cr, uint32_t color, double width, point from, point to) {
    marker_use_color(cr, color, 1);
    cairo_set_line_width(cr, width);
    cairo_move_to(cr, from.x, from.y);
    cairo_line_to(cr, to.x, to.y);
    cairo_stroke(cr);
}

void draw_bitmap(cairo_t *cr, cairo_surface_t *bitmap, point corner) {
    cairo_save(cr);
    cairo_translate(cr, corner.x, corner.y);
    cairo_scale(cr, 1.0 / CANVAS_DENSITY, 1.0 / CANVAS_DENSITY);
    cairo_set_source_surface(cr, bitmap, 0, 0);
    cairo_paint(cr);
    cairo_restore(cr);
}

double snap(double position) {
    return round(position * CANVAS_DENSITY) / CANVAS_DENSITY;
}
