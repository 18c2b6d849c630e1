/* The sorted k-distances, whose knee suggests DBSCAN's eps. */
#ifndef GLC_COMMAND_PLOTS_K_DISTANCE_PLOT_H
#define GLC_COMMAND_PLOTS_K_DISTANCE_PLOT_H

#include "command/plots/draw/picture.h"

enum { K_DISTANCE_ROWS = 1000 };

typedef struct k_distance_plot {
    const char *title;
    const char *label;       /* of the distances */
    const double *distances; /* ascending */
    size_t count;            /* 1..K_DISTANCE_ROWS */
    double eps;              /* is marked */
} k_distance_plot;

/* The distance where the curve lies farthest below its chord, rounded up to three digits. */
double k_distance_knee(const double *distances, size_t count);

/* `*out` is yours, for picture_destroy(). */
bool k_distance_plot_draw(const k_distance_plot *plot, picture_format format, picture *out,
                          io_error *error);

#endif
