/* --dendrogram and --heat-map: the tree of a job that ran glc_hac(). */
#ifndef GLC_COMMAND_JOB_TREE_PLOT_H
#define GLC_COMMAND_JOB_TREE_PLOT_H

#include "command/job/job.h"

/* The job's table must be rewindable. */
bool tree_plot(output *out, const job *j, bool is_cut, bool with_values, io_error *error);

#endif
