/* --plot: a job's clusters or its sweep, drawn by src/command/plots. */
#ifndef GLC_COMMAND_JOB_PLOT_H
#define GLC_COMMAND_JOB_PLOT_H

#include "command/job/sweep.h"
#include "command/plots/k_distance_plot.h"
#include "command/write/output.h"

/* A NULL `path` gives a NULL `*out`. */
bool plot_plan(output_set *outputs, const char *path, output **out, io_error *error);
bool plot_plan_for(output_set *outputs, const char *flag, const char *path, output **out,
                   io_error *error);

/* The input's name, for a title. */
const char *short_name(const dataset *input);

/* The names of the columns used, in one block for free(). NULL when memory runs out. */
const char **plot_column_labels(const dataset *input);

bool plot_clusters(output *out, const dataset *input, const glc_result *result, io_error *error);
bool plot_u_matrix(output *out, const dataset *input, const glc_result *map, io_error *error);
bool plot_sweep(output *out, const dataset *input, const sweep *w, io_error *error);

/* Gives the plot its title. */
bool plot_k_distances(output *out, const dataset *input, k_distance_plot plot, io_error *error);

#endif
