/* BIRCH's tree of cluster features (Zhang, Ramakrishnan and Livny 1996). The entries of its leaves
 * are subclusters, and an entry above them is the sum of its child's. All leaves are equally deep.
 */
#ifndef GLC_METHODS_STREAM_CF_TREE_H
#define GLC_METHODS_STREAM_CF_TREE_H

#include "library/methods/stream/features.h"

enum { GLC_BRANCHING = 50 };

/* It has room for one entry too many, which it holds until it is split. */
typedef struct glc_cf_node {
    size_t count;
    struct glc_cf_node *children[GLC_BRANCHING + 1]; /* all NULL in a leaf */
    struct glc_cf_node *older;                       /* the tree's list of all its nodes */
    const struct glc_cf_node *next_leaf;             /* as of glc_cf_tree_leaves() */
    void *features;
    float *centers; /* their means as working floats, side by side for the search */
} glc_cf_node;

/* All zero but ctx and d is empty. After a failure it can only be freed. */
typedef struct glc_cf_tree {
    glc_context *ctx;
    size_t d;
    size_t height; /* levels above the leaves */
    size_t subclusters;
    glc_cf_node *root, *newest;
} glc_cf_tree;

void glc_cf_tree_free(glc_cf_tree *tree);

/* Follows the nearest entries down to a subcluster, which absorbs the feature if its squared radius
 * stays within `threshold2`. Otherwise the feature becomes its neighbor. `center` is the feature's
 * mean as working floats. */
glc_status glc_cf_tree_insert(glc_cf_tree *tree, const glc_feature *feature, const float *center,
                              double threshold2);

/* Chains the leaves from left to right, and returns the first, or NULL. */
const glc_cf_node *glc_cf_tree_leaves(const glc_cf_tree *tree);

/* The squared radius that a node's entry would have together with a feature. */
double glc_cf_joint_radius2(const glc_cf_node *node, size_t d, size_t entry,
                            const glc_feature *feature, const float *center);

void glc_cf_tree_put(glc_writer *writer, const glc_cf_tree *tree);

/* Reads at most `most` subclusters into an empty tree. */
glc_status glc_cf_tree_get(glc_reader *reader, glc_cf_tree *tree, size_t most);

#endif
