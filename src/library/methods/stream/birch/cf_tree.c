#include "library/methods/stream/birch/cf_tree.h"

#include "library/core/distance/rule.h"

#include <stdlib.h>
#include <string.h>

/* The paper's split can leave a far entry alone in its node, time after time. With a least size,
 * the number of subclusters bounds the tree's memory and its height. */
enum { LEAST_ENTRIES = 5, MOST_HEIGHT = 16, FULL = GLC_BRANCHING + 1 };

typedef glc_cf_node node;

static node *new_node(glc_cf_tree *tree) {
    const size_t feature_bytes = FULL * glc_feature_bytes(tree->d);
    node *n = glc_alloc(tree->ctx, 1, sizeof *n + feature_bytes + FULL * tree->d * sizeof(float));
    if (!n) return NULL;
    n->features = n + 1;
    n->centers = (float *)((char *)n->features + feature_bytes);
    n->older = tree->newest;
    return tree->newest = n;
}

void glc_cf_tree_free(glc_cf_tree *tree) {
    for (node *n = tree->newest, *older = NULL; n; n = older) {
        older = n->older;
        free(n);
    }
    *tree = (glc_cf_tree){.ctx = tree->ctx, .d = tree->d};
}

static void round_center(node *n, size_t d, size_t entry) {
    const double *mean = glc_feature_at(n->features, d, entry)->mean;
    for (size_t j = 0; j < d; j++) n->centers[entry * d + j] = glc_working_float(mean[j]);
}

static void append_entry(node *n, size_t d, const glc_feature *feature, node *child) {
    memmove(glc_feature_at(n->features, d, n->count), feature, glc_feature_bytes(d));
    n->children[n->count] = child;
    round_center(n, d, n->count++);
}

static void add_to_entry(node *n, size_t d, size_t entry, const glc_feature *feature,
                         const float *center) {
    glc_feature *sum = glc_feature_at(n->features, d, entry);
    if (feature->mass.rows == 1)
        glc_feature_add_row(sum, center, d, feature->mass.weight);
    else
        glc_feature_add(sum, feature, d);
    round_center(n, d, entry);
}

static void set_child(node *parent, size_t d, size_t entry, node *child) {
    glc_feature *sum = glc_feature_at(parent->features, d, entry);
    memset(sum, 0, glc_feature_bytes(d));
    for (size_t e = 0; e < child->count; e++)
        glc_feature_add(sum, glc_feature_at(child->features, d, e), d);
    parent->children[entry] = child;
    round_center(parent, d, entry);
}

static size_t nearest_entry(const node *n, size_t d, const float *x) {
    size_t nearest = 0;
    float least = INFINITY;
    for (size_t e = 0; e < n->count; e++) {
        const float dist2 = glc_dist2(x, n->centers + e * d, d);
        nearest = dist2 < least ? e : nearest;
        least = dist2 < least ? dist2 : least;
    }
    return nearest;
}

double glc_cf_joint_radius2(const node *n, size_t d, size_t entry, const glc_feature *feature,
                            const float *center) {
    const glc_mass joint = glc_mass_join(glc_feature_at(n->features, d, entry)->mass, feature->mass,
                                         glc_dist2(center, n->centers + entry * d, d));
    return joint.ssq / joint.weight;
}

/* How much nearer each entry of a full node is to the second of the farthest pair than to the
 * first.
 */
static void find_leanings(const node *n, size_t d, float *leanings) {
    const float *end = n->centers + FULL * d;
    const float *first = n->centers;
    const float *second = n->centers;
    float greatest = 0;
    for (const float *a = n->centers; a < end; a += d)
        for (const float *b = a + d; b < end; b += d) {
            const float dist2 = glc_dist2(a, b, d);
            if (dist2 <= greatest) continue;
            greatest = dist2;
            first = a;
            second = b;
        }
    for (size_t e = 0; e < FULL; e++)
        leanings[e] =
            glc_dist2(n->centers + e * d, first, d) - glc_dist2(n->centers + e * d, second, d);
}

/* The entries that lean to the second of the farthest pair move to the empty sibling. */
static void share_entries(node *n, size_t d, node *sibling) {
    float leanings[FULL];
    find_leanings(n, d, leanings);
    size_t staying = 0;
    for (size_t e = 0; e < FULL; e++) staying += leanings[e] <= 0;
    staying = glc_min(glc_max(staying, LEAST_ENTRIES), FULL - LEAST_ENTRIES);
    n->count = 0;
    for (size_t e = 0; e < FULL; e++) {
        size_t rank = 0;
        for (size_t other = 0; other < FULL; other++)
            rank += leanings[other] < leanings[e] || (leanings[other] == leanings[e] && other < e);
        append_entry(rank < staying ? n : sibling, d, glc_feature_at(n->features, d, e),
                     n->children[e]);
    }
}

static glc_status split_child(glc_cf_tree *tree, node *parent, size_t entry) {
    node *child = parent->children[entry];
    node *sibling = new_node(tree);
    if (!sibling) return GLC_ERR_MEMORY;
    share_entries(child, tree->d, sibling);
    set_child(parent, tree->d, entry, child);
    set_child(parent, tree->d, parent->count++, sibling);
    return GLC_OK;
}

static glc_status split_root(glc_cf_tree *tree) {
    node *root = new_node(tree);
    if (!root) return GLC_ERR_MEMORY;
    root->children[root->count++] = tree->root;
    tree->root = root;
    tree->height++;
    return split_child(tree, root, 0);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than MOST_HEIGHT

/* May leave the node full, for its parent to split. */
static glc_status insert_below(glc_cf_tree *tree, node *n, const glc_feature *feature,
                               const float *center, double threshold2) {
    const size_t d = tree->d;
    const size_t entry = nearest_entry(n, d, center);
    node *child = n->children[entry];
    if (child) {
        GLC_TRY(insert_below(tree, child, feature, center, threshold2));
        if (child->count == FULL) return split_child(tree, n, entry);
    } else if (n->count == 0 || glc_cf_joint_radius2(n, d, entry, feature, center) > threshold2) {
        append_entry(n, d, feature, NULL);
        tree->subclusters++;
        return GLC_OK;
    }
    add_to_entry(n, d, entry, feature, center);
    return GLC_OK;
}

static const node *chain_leaves(node *n, const node *following) {
    n->next_leaf = following;
    if (!n->children[0]) return n;
    for (size_t e = n->count; e-- > 0;) following = chain_leaves(n->children[e], following);
    return following;
}

/* The sums above the leaves are stored too: added up anew, they would round differently. */
static void put_node(glc_writer *writer, const node *n, size_t d) {
    glc_put_u32(writer, (uint32_t)n->count);
    for (size_t e = 0; e < n->count; e++) {
        glc_feature_put(writer, glc_feature_at(n->features, d, e), d);
        if (n->children[e]) put_node(writer, n->children[e], d);
    }
}

static glc_status get_node(glc_reader *reader, glc_cf_tree *tree, size_t height, node **out) {
    const size_t d = tree->d;
    const uint32_t count = glc_get_u32(reader);
    const size_t least = height == tree->height ? 1 : LEAST_ENTRIES;
    GLC_TRY(glc_reader_require(reader, count >= least && count <= GLC_BRANCHING));
    GLC_TRY(glc_reader_expect(reader, count, glc_feature_bytes(d)));
    node *n = *out = new_node(tree);
    if (!n) return GLC_ERR_MEMORY;
    for (; n->count < count; n->count++) {
        glc_feature *feature = glc_feature_at(n->features, d, n->count);
        glc_feature_get(reader, feature, d);
        GLC_TRY(glc_reader_require(reader, feature->mass.rows > 0));
        round_center(n, d, n->count);
        if (height > 0) GLC_TRY(get_node(reader, tree, height - 1, &n->children[n->count]));
    }
    if (height == 0) tree->subclusters += count;
    return GLC_OK;
}

// NOLINTEND(misc-no-recursion)

glc_status glc_cf_tree_insert(glc_cf_tree *tree, const glc_feature *feature, const float *center,
                              double threshold2) {
    if (!tree->root) tree->root = new_node(tree);
    if (!tree->root) return GLC_ERR_MEMORY;
    GLC_TRY(insert_below(tree, tree->root, feature, center, threshold2));
    return tree->root->count == FULL ? split_root(tree) : GLC_OK;
}

const node *glc_cf_tree_leaves(const glc_cf_tree *tree) {
    return tree->root ? chain_leaves(tree->root, NULL) : NULL;
}

void glc_cf_tree_put(glc_writer *writer, const glc_cf_tree *tree) {
    glc_put_u32(writer, tree->root ? (uint32_t)tree->height + 1 : 0);
    if (tree->root) put_node(writer, tree->root, tree->d);
}

glc_status glc_cf_tree_get(glc_reader *reader, glc_cf_tree *tree, size_t most) {
    const uint32_t levels = glc_get_u32(reader);
    GLC_TRY(glc_reader_require(reader, levels <= MOST_HEIGHT));
    if (levels == 0) return GLC_OK;
    tree->height = levels - 1;
    GLC_TRY(get_node(reader, tree, tree->height, &tree->root));
    return glc_reader_require(reader, tree->subclusters <= most);
}
