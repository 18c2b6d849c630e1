/* What the linkages share. Each lists its n - 1 merges, and tree.c makes the tree of them. */
#ifndef GLC_METHODS_HAC_HAC_H
#define GLC_METHODS_HAC_HAC_H

#include "library/core/distance/rule.h"
#include "library/engines/neighbors.h"
#include "library/methods/result.h"

#include <glcluster/hac.h>

typedef struct glc_merge {
    uint32_t a, b; /* any row of each cluster */
    double height; /* in working units */
    /* These are set by ordering. Nodes 0 to n - 1 are the rows, and merge i makes node n + i. */
    uint32_t parts[2], size;
    uint32_t turn; /* its place in the list before */
} glc_merge;

typedef struct glc_merges {
    glc_merge *list;
    size_t count;
} glc_merges;

static inline void glc_merges_add(glc_merges *merges, uint32_t a, uint32_t b, double height) {
    merges->list[merges->count++] = (glc_merge){a, b, .height = height};
}

/* Whether a and its neighbor come before b and its: by key, and then by the lower and the higher
 * row. No two pairs tie in this order, so neighbors never form a cycle of more than two. */
static inline bool glc_pair_precedes(uint32_t a, glc_neighbor of_a, uint32_t b, glc_neighbor of_b) {
    if (of_a.key != of_b.key) return of_a.key < of_b.key;
    const size_t low_a = glc_min(a, of_a.row);
    const size_t low_b = glc_min(b, of_b.row);
    if (low_a != low_b) return low_a < low_b;
    return glc_max(a, of_a.row) < glc_max(b, of_b.row);
}

/* The same order, by height. */
static inline bool glc_merge_precedes(const glc_merge *x, const glc_merge *y) {
    if (x->height != y->height) return x->height < y->height;
    return glc_pair_precedes(x->a, (glc_neighbor){0, x->b}, y->a, (glc_neighbor){0, y->b});
}

/* Whether the merges are the edges of the minimum spanning tree. */
static inline bool glc_linkage_spans(glc_linkage linkage) {
    return linkage == GLC_LINKAGE_SINGLE || linkage == GLC_LINKAGE_GENIE;
}

/* For two rows or more. */
glc_status glc_link_single(glc_points *points, glc_merges *merges);
glc_status glc_link_ward(glc_points *points, glc_merges *merges);
glc_status glc_link_centroid(glc_points *points, glc_merges *merges);
glc_status glc_link_by_matrix(glc_points *points, glc_linkage linkage, glc_merges *merges);

/* Turns the edges of the minimum spanning tree into Genie's merges. */
glc_status glc_link_genie(glc_context *ctx, double gini, glc_merges *merges);

/* The rows of a cluster. */
typedef struct glc_leaves {
    const uint32_t *rows;
    size_t count;
    bool uniform; /* the first can stand for all */
} glc_leaves;

typedef struct glc_relinking {
    const glc_data *data;
    glc_linkage linkage;
    bool precomputed; /* the rows are distances, and each cluster is one row */
    const glc_leaves *clusters;
    size_t count; /* 2 or more */
} glc_relinking;

/* The working distance between two rows, as the doubles have it. */
static inline double glc_exact_distance(const glc_data *data, uint32_t a, uint32_t b) {
    return glc_rule_length(data->rows.metric, glc_doubles_dist2(&data->doubles, &data->rows, a, b));
}

static inline double glc_exact_value(const glc_data *data, size_t row, size_t column) {
    const double *values = data->doubles.values;
    return values ? values[row * data->rows.d + column] : glc_row(&data->rows, row)[column];
}

static inline double glc_between_rows(const glc_relinking *r, uint32_t a, uint32_t b) {
    return r->precomputed ? glc_exact_value(r->data, glc_min(a, b), glc_max(a, b))
                          : glc_exact_distance(r->data, a, b);
}

static inline size_t glc_distinct_leaves(glc_leaves cluster) {
    return cluster.uniform ? 1 : cluster.count;
}

/* Adds the merges that make these clusters one, as the doubles have them. */
glc_status glc_relink(const glc_relinking *region, glc_merges *merges);
glc_status glc_relink_by_prim(const glc_relinking *region, glc_merges *merges);

/* Decides from the doubles what rounding has left in doubt among ordered merges, which then need
 * ordering again. `cut` is the working height at which the tree will be cut, or NaN. */
glc_status glc_merges_refine(const glc_data *data, glc_linkage linkage, double cut,
                             glc_merges *merges);

/* Puts merges into the order of their heights, and sets their parts. Those of centroid linkage
 * stay as they came. */
glc_status glc_merges_order(const glc_data *data, glc_linkage linkage, glc_merges *merges);

/* Makes the result of cutting a sound tree. Destroy `*out` after a failure too. */
glc_status glc_tree_cut(const glc_data *data, const double *linkage, const glc_hac_options *options,
                        glc_full_result **out);

#endif
