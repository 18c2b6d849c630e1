/* --plot: a job's clusters or its sweep, drawn by src/command/plots. */
#ifndef GLC_COMMAND_JOB_PLOT_H
#define GLC_COMMAND_JOB_PLOT_H

#include "command/job/sweep.h"
#include "command/plots/draw/canvas.h"

/* The input's name, for a title. */
const char *short_name(const dataset *input);

/* The names of the columns used, in one block for free(). NULL when memory runs out. */
const char **plot_column_labels(const dataset *input);

bool plot_clusters(output *out, const dataset *input, const glc_result *result, io_error *error);
bool plot_sweep(output *out, const dataset *input, const sweep *w, io_error *error);

/* Scores against k: a panel for each that is defined anywhere, with its best value marked. */
bool sweep_draw(const char *title, const sweep *w, picture *out, io_error *error);

#endif
