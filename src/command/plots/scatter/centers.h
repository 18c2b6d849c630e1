/* Marks the clusters' centers, with their numbers while there is room. */
#ifndef GLC_COMMAND_PLOTS_SCATTER_CENTERS_H
#define GLC_COMMAND_PLOTS_SCATTER_CENTERS_H

#include "command/plots/draw/panel.h"
#include "command/plots/scatter/scatter.h"

#define CENTERS_MAX_NUMBERED 150
#define CENTERS_MAX_MARKED 4096 /* more would hide the rows */

void centers_draw(cairo_t *cr, const scatter *s, const panel *p);

#endif
