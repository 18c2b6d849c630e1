/* A rectangle of the page with two labeled axes. */
#ifndef GLC_COMMAND_PLOTS_DRAW_PANEL_H
#define GLC_COMMAND_PLOTS_DRAW_PANEL_H

#include "command/plots/draw/axis.h"
#include "command/plots/draw/canvas.h"

/* Room that the ticks and labels need beside and below the panel's area. */
#define PANEL_LEFT 78
#define PANEL_BELOW 52

typedef struct panel {
    box area;
    axis x, y;
    const char *x_label, *y_label;
} panel;

void panel_plan(panel *p, box area, const chart_axis *x, interval x_values, const chart_axis *y,
                interval y_values);

/* The grid, the axes, their ticks and their labels. */
void panel_draw(cairo_t *cr, const panel *p);

static inline bool panel_can_show(const panel *p, point value) {
    return axis_can_show(p->x.logarithmic, value.x) && axis_can_show(p->y.logarithmic, value.y);
}

/* Where a pair of values lies on the page. */
static inline point panel_place(const panel *p, point value) {
    return (point){p->area.left + p->area.width * axis_fraction(&p->x, value.x),
                   p->area.top + p->area.height * (1 - axis_fraction(&p->y, value.y))};
}

#endif
