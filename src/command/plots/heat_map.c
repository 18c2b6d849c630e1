#include "command/plots/heat_map.h"

#include <stdlib.h>
#include <string.h>

#define CELL_WIDTH 26
#define LEAST_WIDTH 120
#define MOST_WIDTH 520
#define NAME_PITCH 13
#define LEGEND_HEIGHT 120
#define CLIPPED_SHARE 0.01 /* at each end, so that outliers do not bleach the rest */
#define COLD 0x2166ACU
#define NEUTRAL 0xF7F7F7U
#define HOT 0xB2182BU

/* Which of `bins` holds an item, and the reverse when there are more bins than items. */
static size_t bin_of(size_t item, size_t items, size_t bins) {
    return (size_t)((uint64_t)item * bins / items);
}

static size_t count_in(size_t bin, size_t items, size_t bins) {
    return (size_t)(((uint64_t)(bin + 1) * items + bins - 1) / bins -
                    ((uint64_t)bin * items + bins - 1) / bins);
}

/* A value is shown as (value - offset) x gain. */
static bool find_units(const heat_table *t, double *offsets, double *gains) {
    for (size_t j = 0; j < t->d; j++) {
        gains[j] = t->metric == GLC_METRIC_PEARSON ? sqrt((double)t->d) : 1;
        if (!t->scaled) continue;
        glc_column_summary column = {.size = sizeof column};
        if (glc_data_summarize(t->data, j, &column) != GLC_OK) return false;
        offsets[j] = column.mean;
        gains[j] = column.deviation > 0 ? 1 / column.deviation : 0;
    }
    return true;
}

static bool average_cells(const heat_map *map, const uint64_t *rows, size_t n) {
    const size_t d = map->table->d;
    double *values = calloc(3 * d, sizeof *values);
    if (!values) return false;
    double *offsets = values + d;
    double *gains = offsets + d;
    bool read = find_units(map->table, offsets, gains);
    for (size_t j = 0; j < d; j++)
        gains[j] /= (double)count_in(bin_of(j, d, map->across), d, map->across);
    for (size_t i = 0; read && i < n; i++) {
        read = glc_data_read(map->table->data, rows[i], 1, values) == GLC_OK;
        const size_t y = bin_of(i, n, map->down);
        const double share = 1 / (double)count_in(y, n, map->down);
        for (size_t j = 0; j < d; j++)
            map->cells[y * map->across + bin_of(j, d, map->across)] +=
                (values[j] - offsets[j]) * gains[j] * share;
    }
    free(values);
    return read;
}

static int compare_values(const void *a, const void *b) {
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

static bool choose_range(heat_map *map) {
    const size_t count = map->across * map->down;
    double *sorted = malloc(count * sizeof *sorted);
    if (!sorted) return false;
    memcpy(sorted, map->cells, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_values);
    size_t clipped = (size_t)(CLIPPED_SHARE * (double)count);
    if (sorted[clipped] == sorted[count - 1 - clipped]) clipped = 0;
    map->range = (interval){sorted[clipped], sorted[count - 1 - clipped]};
    free(sorted);
    const double extent = fmax(-map->range.low, map->range.high);
    if (map->range.low < 0 && map->range.high > 0) map->range = (interval){-extent, extent};
    return true;
}

static uint32_t blend(uint32_t from, uint32_t to, double share) {
    uint32_t color = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        color |= (uint32_t)lround((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share)
                 << shift;
    return color;
}

/* `share` runs from 0 to 1 over the range. */
static uint32_t color_at(const heat_map *map, double share) {
    share = fmin(fmax(share, 0), 1);
    if (map->range.low >= 0) return blend(NEUTRAL, HOT, share);
    if (map->range.high <= 0) return blend(COLD, NEUTRAL, share);
    return share < 0.5 ? blend(COLD, NEUTRAL, 2 * share) : blend(NEUTRAL, HOT, 2 * share - 1);
}

/* It has all the pixels that it will cover, since viewers of SVG blur an image that they enlarge.
 */
static bool paint(heat_map *map) {
    const size_t width = (size_t)map->width * CANVAS_DENSITY;
    const size_t height = (size_t)map->height * CANVAS_DENSITY;
    map->image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    if (cairo_surface_status(map->image) != CAIRO_STATUS_SUCCESS) return false;
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(map->image);
    const size_t stride = (size_t)cairo_image_surface_get_stride(map->image) / sizeof *pixels;
    const double span = map->range.high - map->range.low;
    for (size_t y = 0; y < height; y++) {
        const double *cells = map->cells + bin_of(y, height, map->down) * map->across;
        for (size_t x = 0; x < width; x++) {
            const double value = cells[bin_of(x, width, map->across)];
            pixels[y * stride + x] =
                color_at(map, span > 0 ? (value - map->range.low) / span : 0.5);
        }
    }
    cairo_surface_mark_dirty(map->image);
    return true;
}

bool heat_map_create(heat_map *map, const heat_table *table, const uint64_t *rows, size_t n,
                     double height, io_error *error) {
    const double width = fmin(fmax((double)table->d * CELL_WIDTH, LEAST_WIDTH), MOST_WIDTH);
    *map = (heat_map){.table = table,
                      .width = width,
                      .height = height,
                      .across = (size_t)fmin((double)table->d, width),
                      .down = (size_t)fmin((double)n, height * CANVAS_DENSITY)};
    map->cells = calloc(map->across * map->down, sizeof *map->cells);
    return (map->cells && average_cells(map, rows, n) && choose_range(map) && paint(map)) ||
           canvas_out_of_memory(error);
}

static void draw_column_names(cairo_t *cr, const heat_map *map, point corner) {
    const double pitch = map->width / (double)map->table->d;
    for (size_t j = 0; j < map->table->d; j += (size_t)ceil(NAME_PITCH / pitch)) {
        const text_line name = text_fit(cr, TEXT_SMALL, map->table->names[j], HEAT_BELOW - 12);
        const double below = 6 + text_width(cr, TEXT_SMALL, name.text) / 2;
        text_draw_upright(
            cr, TEXT_SMALL, name.text,
            (point){corner.x + ((double)j + 0.5) * pitch, corner.y + map->height + below});
    }
}

static const char *name_of_values(const heat_table *t) {
    if (t->scaled) return "column z-score";
    if (t->metric == GLC_METRIC_PEARSON) return "row z-score";
    return t->metric == GLC_METRIC_COSINE ? "at length 1" : "value";
}

static void draw_legend(cairo_t *cr, const heat_map *map, point corner) {
    enum { SHADES = 41 };
    const double step = LEGEND_HEIGHT / (double)SHADES;
    const double top = corner.y + 22;
    text_draw(cr, TEXT_SMALL, name_of_values(map->table), (point){corner.x, corner.y + 5},
              TEXT_LEFT);
    for (int i = 0; i < SHADES; i++) {
        marker_use_color(cr, color_at(map, 1 - i / (SHADES - 1.0)), 1);
        cairo_rectangle(cr, corner.x, top + i * step, 14, step + 0.5);
        cairo_fill(cr);
    }
    for (int i = 0; i <= 2; i++) {
        char number[32];
        snprintf(number, sizeof number, "%.3g",
                 map->range.high * (1 - i / 2.0) + map->range.low * (i / 2.0));
        text_draw(cr, TEXT_SMALL, number, (point){corner.x + 20, top + i * LEGEND_HEIGHT / 2.0},
                  TEXT_LEFT);
    }
}

void heat_map_draw(cairo_t *cr, const heat_map *map, point corner, double legend_left) {
    draw_bitmap(cr, map->image, corner);
    draw_column_names(cr, map, corner);
    draw_legend(cr, map, (point){legend_left, corner.y});
}

void heat_map_destroy(heat_map *map) {
    cairo_surface_destroy(map->image);
    free(map->cells);
}
