#include "command/plots/u_matrix.h"

#include <math.h>

#define MARGIN 44
#define TOP 62
#define AREA_WIDTH 600
#define AREA_HEIGHT 520
#define LEGEND_WIDTH 130
#define LEGEND_HEIGHT 200
#define MAX_CELL 64
#define MIN_DOTTED_CELL 6
#define DOT_COLOR 0xE69F00U

typedef struct drawing {
    cairo_t *cr;
    const glc_som_details *map;
    const uint64_t *sizes;
    size_t nodes;
    bool hexagonal;
    double cell, row_pitch; /* between the middles of neighbors, and of rows */
    box area;
    double lowest, highest;
    uint64_t largest;
} drawing;

static void lay_out(drawing *w) {
    const double pitch = w->hexagonal ? sqrt(0.75) : 1;
    const double across = w->map->columns + (w->hexagonal && w->map->rows > 1 ? 0.5 : 0);
    const double down = (w->map->rows - 1) * pitch + 1 / pitch;
    w->cell = fmin(MAX_CELL, fmin(AREA_WIDTH / across, AREA_HEIGHT / down));
    w->row_pitch = w->cell * pitch;
    w->area = (box){MARGIN, TOP, w->cell * across, w->cell * down};
    w->lowest = w->highest = w->map->u_matrix[0];
    for (size_t node = 0; node < w->nodes; node++) {
        w->lowest = fmin(w->lowest, w->map->u_matrix[node]);
        w->highest = fmax(w->highest, w->map->u_matrix[node]);
        if (w->sizes[node] > w->largest) w->largest = w->sizes[node];
    }
}

static point middle_of(const drawing *w, size_t x, size_t y) {
    const double indent = w->hexagonal && y % 2 ? 1 : 0.5;
    const double half_height = w->hexagonal ? w->cell / sqrt(3) : w->cell / 2;
    return (point){w->area.left + ((double)x + indent) * w->cell,
                   w->area.top + half_height + (double)y * w->row_pitch};
}

/* From a pale blue at 0 to a dark one at 1. */
static void use_shade(cairo_t *cr, double share) {
    cairo_set_source_rgb(cr, 0.94 - 0.91 * share, 0.96 - 0.79 * share, 0.99 - 0.62 * share);
}

static void trace_cell(const drawing *w, point at) {
    if (!w->hexagonal) {
        cairo_rectangle(w->cr, at.x - w->cell / 2, at.y - w->cell / 2, w->cell, w->cell);
        return;
    }
    static const point corners[] = {{0, -2}, {1, -1}, {1, 1}, {0, 2}, {-1, 1}, {-1, -1}};
    for (const point *c = corners; c < corners + 6; c++)
        cairo_line_to(w->cr, at.x + c->x * w->cell / 2, at.y + c->y * w->row_pitch / 3);
    cairo_close_path(w->cr);
}

static void draw_node(const drawing *w, size_t node) {
    const point at = middle_of(w, node % w->map->columns, node / w->map->columns);
    const double span = w->highest - w->lowest;
    use_shade(w->cr, span > 0 ? (w->map->u_matrix[node] - w->lowest) / span : 0);
    trace_cell(w, at);
    cairo_fill_preserve(w->cr);
    cairo_set_line_width(w->cr, 0.5); /* closes the seams between cells */
    cairo_stroke(w->cr);
    if (w->sizes[node] == 0 || w->cell < MIN_DOTTED_CELL) return;
    const double radius = 0.3 * w->cell * sqrt((double)w->sizes[node] / (double)w->largest);
    marker_draw(w->cr, (marker){.color = DOT_COLOR}, at, fmax(radius, 0.8), 1);
}

/* Columns and rows are numbered, so that a cell can be told from its node's number. */
static void draw_numbers(const drawing *w) {
    const size_t step = (size_t)ceil(36 / w->cell);
    for (size_t x = 0; x < w->map->columns; x += step)
        text_draw(w->cr, TEXT_SMALL, grouped(x).text,
                  (point){middle_of(w, x, 0).x, w->area.top + w->area.height + 12}, TEXT_CENTER);
    for (size_t y = 0; y < w->map->rows; y += step)
        text_draw(w->cr, TEXT_SMALL, grouped(y).text,
                  (point){w->area.left - 6, middle_of(w, 0, y).y}, TEXT_RIGHT);
}

static void draw_legend(const drawing *w) {
    enum { SHADES = 50, STEP = LEGEND_HEIGHT / SHADES };
    const double left = w->area.left + w->area.width + 24;
    for (int i = 0; i < SHADES; i++) {
        use_shade(w->cr, 1 - i / (SHADES - 1.0));
        cairo_rectangle(w->cr, left, TOP + i * STEP, 14, STEP + 0.5);
        cairo_fill(w->cr);
    }
    for (int i = 0; i <= 2; i++) {
        char number[32];
        snprintf(number, sizeof number, "%.3g", w->highest - (w->highest - w->lowest) * i / 2);
        text_draw(w->cr, TEXT_SMALL, number, (point){left + 20, TOP + 0.5 * i * LEGEND_HEIGHT},
                  TEXT_LEFT);
    }
}

bool u_matrix_draw(const char *title, const glc_som_details *map, const uint64_t *sizes,
                   picture *out, io_error *error) {
    drawing w = {.map = map,
                 .sizes = sizes,
                 .nodes = (size_t)map->columns * map->rows,
                 .hexagonal = map->topology == GLC_TOPOLOGY_HEXAGONAL};
    lay_out(&w);
    const double width = MARGIN + AREA_WIDTH + LEGEND_WIDTH;
    canvas page;
    if (!canvas_open(&page, out, width, TOP + fmax(w.area.height, LEGEND_HEIGHT) + 30, error))
        return false;
    w.cr = page.cr;
    char caption[200];
    snprintf(caption, sizeof caption,
             "U-matrix of %u x %u nodes. Shade is the mean distance to the neighbors%s.",
             (unsigned)map->columns, (unsigned)map->rows,
             w.cell < MIN_DOTTED_CELL ? "" : ", and a dot's area the node's rows");
    canvas_heading(&page, MARGIN, width - 2 * MARGIN, title, caption);
    for (size_t node = 0; node < w.nodes; node++) draw_node(&w, node);
    draw_numbers(&w);
    draw_legend(&w);
    return canvas_close(&page, title, (const char *[]){caption, NULL}, error);
}
