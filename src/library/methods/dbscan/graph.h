/* What is known of the rows, by place, as patches of neighbors come in. Threads may hand them over
 * at once and in any order: sums, unions and minima end the same. */
#ifndef GLC_METHODS_DBSCAN_GRAPH_H
#define GLC_METHODS_DBSCAN_GRAPH_H

#include "library/methods/dbscan/space.h"

#define GLC_NO_ROW UINT32_MAX

typedef struct glc_graph {
    const glc_space *space;
    uint64_t *around;  /* the mass of the neighbors so far; it stops growing once it is enough */
    uint32_t *parents; /* a union-find forest. A root is its cluster's first core row. */
    uint32_t *leaders; /* that row, of the first cluster among its neighbors, or GLC_NO_ROW */
    bool *solid;       /* for each tile: its rows are all core, and in one cluster */
} glc_graph;

/* Free the graph after a failure too. */
glc_status glc_graph_create(const glc_space *space, glc_graph *graph);
void glc_graph_free(glc_graph *graph);

static inline bool glc_graph_is_core(const glc_graph *graph, size_t place) {
    return GLC_ATOMIC_LOAD(&graph->around[place]) >= graph->space->core_mass;
}

/* The three steps. A patch must hold no row with itself, and no pair that another one holds. */

/* Adds each row's mass to its neighbors'. */
void glc_graph_count(const glc_graph *graph, glc_patch *patch);
/* Unites core neighbors, and takes their pairs out of the patch. */
void glc_graph_link(const glc_graph *graph, glc_patch *patch);
/* Gives the other rows their core neighbors' leaders, after glc_graph_lead(). */
void glc_graph_attach(const glc_graph *graph, glc_patch *patch);

/* Sets the core rows' leaders, once all are linked. */
void glc_graph_lead(const glc_graph *graph);

/* Notes whether a tile has become solid. */
void glc_graph_review(const glc_graph *graph, size_t tile);

/* Whether two tiles are solid parts of one cluster, so that their pairs can change nothing. */
bool glc_graph_is_settled(const glc_graph *graph, glc_tile_pair pair);

#endif
