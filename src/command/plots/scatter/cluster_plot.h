/* Rows colored by cluster: on their two columns, on two principal components when there are more,
 * or in one strip for each cluster when there is only one. */
#ifndef GLC_COMMAND_PLOTS_SCATTER_CLUSTER_PLOT_H
#define GLC_COMMAND_PLOTS_SCATTER_CLUSTER_PLOT_H

#include "command/plots/draw/picture.h"

#include <glcluster/data.h>

typedef struct cluster_plot {
    const char *title;        /* or NULL */
    glc_data *data;           /* finished */
    size_t n, d, k;           /* input rows (dropped ones too), columns, clusters */
    const char *const *names; /* d column names; the array or any of them may be NULL */
    const int32_t *labels;    /* n, below k; negative is noise (gray) or a dropped row (absent) */
    const double *centers; /* k x d in the input's units, or NULL to number the clusters' means */
} cluster_plot;

/* Takes O(n d) time, and memory that does not grow with n. `*out` is yours, for
 * picture_destroy(). */
bool cluster_plot_draw(const cluster_plot *plot, picture_format format, picture *out,
                       io_error *error);

#endif
