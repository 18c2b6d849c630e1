/* The search for neighbors, which fills a graph. */
#ifndef GLC_METHODS_DBSCAN_SEARCH_H
#define GLC_METHODS_DBSCAN_SEARCH_H

#include "library/methods/dbscan/graph.h"

/* Leaves every row's leader in the graph. Enter the engine first. `passes` counts up. */
glc_status glc_search_neighbors(const glc_engine_ops *engine, const glc_graph *graph,
                                uint32_t *passes, double *upload_seconds);

#endif
