/* A table's values as colors. Where several fall on one pixel, it shows their mean. */
#ifndef GLC_COMMAND_PLOTS_HEAT_MAP_H
#define GLC_COMMAND_PLOTS_HEAT_MAP_H

#include "command/plots/draw/axis.h"
#include "command/plots/draw/canvas.h"

#include <glcluster/data.h>

/* Room that the columns' names and the legend need. */
#define HEAT_BELOW 110
#define HEAT_LEGEND_WIDTH 110

typedef struct heat_table {
    glc_data *data; /* finished */
    size_t d;
    const char *const *names; /* d */
    glc_metric metric;
    bool scaled; /* then the columns' z-scores are shown; else under Pearson the rows' */
} heat_table;

/* All zero is empty. */
typedef struct heat_map {
    const heat_table *table;
    double width, height;
    size_t across, down;
    double *cells;
    interval range; /* of the colors; about zero if it takes in both signs */
    cairo_surface_t *image;
} heat_map;

/* Of these `n` input rows, from the top. Destroy the map, on failure too. */
bool heat_map_create(heat_map *map, const heat_table *table, const uint64_t *rows, size_t n,
                     double height, io_error *error);
void heat_map_draw(cairo_t *cr, const heat_map *map, point corner, double legend_left);
void heat_map_destroy(heat_map *map);

#endif
