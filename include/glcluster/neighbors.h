/** Exact nearest neighbors, of a data set's own rows or of new ones. */
#ifndef GLCLUSTER_NEIGHBORS_H
#define GLCLUSTER_NEIGHBORS_H

#include <glcluster/data.h>

typedef struct glc_neighbors_options {
    size_t size;         /* set by init */
    uint32_t k;          /* neighbors of each row; default 5 */
    glc_missing missing; /* for the queries; default GLC_MISSING_AS_FITTED, the data set's rule.
                            GLC_MISSING_MEAN and _MEDIAN need a data set that was made so. */
} glc_neighbors_options;

GLC_API void glc_neighbors_options_init(glc_neighbors_options *options, size_t size);

/** Finds the k rows of `data` nearest to each of `queries`, which are in the input's units. If
 *  `queries` is NULL, they are the data set's own input rows, each left out of its own list.
 *
 *  `indices` and `distances` receive k values for each query, nearest first and the lowest row on
 *  ties. Either may be NULL. Indices count the input's rows, dropped ones too, and distances are
 *  taken after any scaling. A dropped row is nobody's neighbor, and its own are -1 and NaN.
 *  `engine` is NULL, or receives the name of the engine that ran.
 *
 *  Takes dense rows under any metric but RMSD, and ignores their weights. Distances are float32's,
 *  or double's where the data set keeps doubles. Fails if there are fewer than k rows to choose
 *  from. Takes at most O(n d) time and O(k + d) memory for each query. */
GLC_API glc_status glc_neighbors(glc_data *data, const glc_matrix *queries,
                                 const glc_neighbors_options *options, int32_t *indices,
                                 double *distances, const char **engine);

#endif
