/* The first two principal components of a data set's columns, scaled as algorithms see them. */
#ifndef GLC_COMMAND_PLOTS_SCATTER_COMPONENTS_H
#define GLC_COMMAND_PLOTS_SCATTER_COMPONENTS_H

#include "command/plots/draw/canvas.h"

#include <glcluster/data.h>

typedef struct components {
    size_t d;
    double *mean;    /* d, in the input's units */
    point *loadings; /* d: a unit vector's entry over the column's scale, for each component */
    point *weights;  /* d: those entries themselves */
    double spread;   /* the root of the scaled columns' total variance */
    bool scaled;
} components;

/* Takes O(n d) time and O(d) memory. Each component's largest entry is positive; one that has no
 * variance may be zero. Destroy `*out` even after a failure. */
bool components_find(glc_data *data, size_t n, size_t d, components *out, io_error *error);

static inline point components_project(const components *pc, const double *row) {
    point sum = {0, 0};
    for (size_t c = 0; c < pc->d; c++) {
        sum.x += (row[c] - pc->mean[c]) * pc->loadings[c].x;
        sum.y += (row[c] - pc->mean[c]) * pc->loadings[c].y;
    }
    return sum;
}

void components_destroy(components *pc);

#endif
