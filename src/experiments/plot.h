/* A figure's measurements, drawn. */
#ifndef GLC_EXPERIMENTS_PLOT_H
#define GLC_EXPERIMENTS_PLOT_H

#include "experiments/study.h"
#include "report/picture.h"

/* An SVG of the panels that were measured, or an empty picture if none was. */
bool figure_plot(const study *s, const figure *f, picture *out, io_error *error);

#endif
