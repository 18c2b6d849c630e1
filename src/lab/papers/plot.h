/* A figure's measurements, drawn. */
#ifndef GLC_LAB_PAPERS_PLOT_H
#define GLC_LAB_PAPERS_PLOT_H

#include "command/plots/draw/canvas.h"
#include "lab/papers/study.h"

/* An SVG of the panels that were measured, or an empty picture if none was. */
bool figure_plot(const study *s, const figure *f, picture *out, io_error *error);

#endif
