/* What a chart draws inside a panel. */
#ifndef GLC_COMMAND_PLOTS_SERIES_H
#define GLC_COMMAND_PLOTS_SERIES_H

#include "command/plots/draw/panel.h"

#define SERIES_SAMPLE_WIDTH 28

/* `look` numbers a color, a marker and a dash pattern. */
void series_draw(cairo_t *cr, const panel *p, const chart_series *series, size_t look);

/* A short stretch for the legend, to the right of `at`. */
void series_draw_sample(cairo_t *cr, chart_style style, size_t look, point at);

void series_draw_mark(cairo_t *cr, const panel *p, const chart_mark *mark);

#endif
