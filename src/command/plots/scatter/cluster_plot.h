/* Rows colored by cluster: on their two columns, on two principal components when there are more,
 * or in one strip for each cluster when there is only one. */
#ifndef GLC_COMMAND_PLOTS_SCATTER_CLUSTER_PLOT_H
#define GLC_COMMAND_PLOTS_SCATTER_CLUSTER_PLOT_H

#include "command/plots/scatter/scatter.h"

/* Takes O(n d) time, and memory that does not grow with n. `*out` is yours, for
 * picture_destroy(). */
bool cluster_plot_draw(const cluster_plot *plot, picture *out, io_error *error);

#endif
