/* New rows for clusters that have lost all their weight. */
#ifndef GLC_METHODS_KMEANS_RELOCATE_H
#define GLC_METHODS_KMEANS_RELOCATE_H

#include "library/engines/engine.h"

/* Each empty cluster, in index order, takes the row of positive weight that is farthest from its
 * own center, the lowest row on ties. A row on its center is never taken, nor a cluster's last.
 * Goes between assign and update, and adds the rows it moves to `*moved`. */
glc_status glc_relocate_empty_clusters(glc_fit *fit, uint64_t *moved);

#endif
