/** Kohonen's self-organizing map, in its batch form: centers, called nodes, on a grid that keeps
 *  similar ones close together. Node `y * columns + x` is the cluster at column x of row y. */
#ifndef GLCLUSTER_SOM_H
#define GLCLUSTER_SOM_H

#include <glcluster/kmeans.h>

typedef enum glc_topology {
    GLC_TOPOLOGY_RECTANGULAR = 0, /* a node touches eight others */
    GLC_TOPOLOGY_HEXAGONAL        /* six; odd rows lie half a step to the right */
} glc_topology;

typedef struct glc_som_options {
    size_t size;             /* set by init */
    uint32_t columns, rows;  /* of the grid, at most GLC_MAX_CLUSTERS nodes in all; default 10 */
    glc_topology topology;   /* default GLC_TOPOLOGY_RECTANGULAR */
    glc_init init;           /* default GLC_INIT_RANDOM. Too few distinct rows are repeated. */
    const glc_matrix *start; /* a row for each node, in the input's units, for GLC_INIT_GIVEN */
    uint32_t restarts;       /* runs from random starts; the least inertia wins; default 1 */
    uint32_t epochs;         /* passes over the rows, at least 1; default 30 */
    double first_width;      /* the Gaussian neighborhood's deviation in the first epoch, in grid
                                steps; default 0: half the longer side, or last_width if greater */
    double last_width;       /* it falls evenly to this; default 1. At 0 an epoch is k-means'. */
    uint64_t seed;           /* default 0 */
} glc_som_options;

/** A result's `details`. Means and shares are weighted. */
typedef struct glc_som_details {
    uint32_t columns, rows;
    glc_topology topology;
    double quantization_error; /* the mean distance from a row to its node */
    double topographic_error;  /* the share of rows whose two nearest nodes do not touch */
    const double *u_matrix;    /* each node's mean distance to those it touches */
} glc_som_details;

GLC_API void glc_som_options_init(glc_som_options *options, size_t size);

/** Maps dense `data`, under any metric but RMSD, in O((n + columns + rows) k d) time an epoch and
 *  O(n + k d) memory. A node may end without rows. Every engine gives the same bits.
 *  `*out` is yours, for glc_result_destroy(); NULL on failure. */
GLC_API glc_status glc_som(glc_data *data, const glc_som_options *options, glc_result **out);

#endif
