/* Line charts, in a grid of panels. Any text may be NULL, and may hold any bytes. */
#ifndef GLC_COMMAND_PLOTS_CHART_H
#define GLC_COMMAND_PLOTS_CHART_H

#include "command/plots/draw/axis.h"
#include "command/plots/draw/canvas.h"

#define CHART_MAX_PANELS 64

typedef enum chart_style { CHART_LINE_AND_MARKERS = 0, CHART_LINE } chart_style;

/* A point that is not finite, or not positive on a logarithmic axis, leaves a gap. */
typedef struct chart_series {
    const char *name; /* for the legend; series of one name look alike in every panel */
    size_t n;
    const double *x, *y;
    const double *low, *high; /* the ends of error bars in y, or both NULL */
    chart_style style;
    double marker_growth; /* in pixels; larger markers below show series that coincide */
} chart_series;

/* A ring around a place, explained by a few words above the panel. */
typedef struct chart_mark {
    double x, y;
    const char *text;
} chart_mark;

typedef struct chart_panel {
    const char *title;
    chart_axis x, y;
    const chart_series *series;
    size_t series_count;
    const chart_mark *mark; /* or NULL */
} chart_panel;

typedef struct chart {
    const char *title;
    const chart_panel *panels; /* row by row */
    size_t panel_count;        /* 1..CHART_MAX_PANELS */
    bool compact;              /* small enough to be read on a phone */
} chart;

/* `*out` is yours, for picture_destroy(). */
bool chart_draw(const chart *c, picture *out, io_error *error);

#endif
