/* Any number of rows as one bitmap of dots, in memory that depends on the panel's area alone. */
#ifndef GLC_REPORT_DOTS_H
#define GLC_REPORT_DOTS_H

#include "report/panel.h"
#include "report/scatter.h"

/* Paint it at CANVAS_DENSITY over the panel's area, and destroy it. NULL on failure. */
cairo_surface_t *dots_render(const scatter *s, const panel *p, io_error *error);

#endif
