/* Any number of rows as one bitmap of dots, in memory that depends on the panel's area alone. */
#ifndef GLC_COMMAND_PLOTS_SCATTER_DOTS_H
#define GLC_COMMAND_PLOTS_SCATTER_DOTS_H

#include "command/plots/draw/panel.h"
#include "command/plots/scatter/scatter.h"

/* Paint it at CANVAS_DENSITY over the panel's area, and destroy it. NULL on failure. */
cairo_surface_t *dots_render(const scatter *s, const panel *p, io_error *error);

#endif
