#include "library/methods/spatial/kd_tree.h"

#include "library/core/distance/rule.h"
#include "library/core/math/random.h"
#include "library/os/threads.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLED_ROWS = 32, SUBTREES_PER_THREAD = 8 };

typedef struct entry {
    float key;
    uint32_t row;
} entry;

typedef struct builder {
    const glc_rows *rows;
    glc_kd_tree *tree;
    entry *entries;
    unsigned level; /* that the threads are working on; the root is level 0 */
} builder;

static size_t widest_column(const glc_rows *rows, const entry *entries, size_t count) {
    const size_t samples = glc_min(SAMPLED_ROWS, glc_div_up(count, 4));
    size_t widest = 0;
    float greatest = 0;
    for (size_t j = 0; j < rows->d; j++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t s = 0; s < samples; s++) {
            const float value = glc_row(rows, entries[s * count / samples].row)[j];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        if (high - low > greatest) {
            greatest = high - low;
            widest = j;
        }
    }
    return widest;
}

/* Moves the keys below `bar` to the front, without a branch to mispredict. Returns their count. */
static size_t partition(entry *entries, size_t count, float bar) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const entry moving = entries[i];
        entries[i] = entries[below];
        entries[below] = moving;
        below += moving.key < bar;
    }
    return below;
}

/* Quickselect: leaves the `wanted` least keys in front. */
static void select_least(entry *entries, size_t count, size_t wanted) {
    while (count > 1 && wanted > 0 && wanted < count) {
        const float pivot = entries[glc_mix(count) % count].key;
        size_t below = partition(entries, count, pivot);
        if (below == 0) {
            below = partition(entries, count, nextafterf(pivot, INFINITY));
            if (below >= wanted) return; /* the cut falls among equal keys */
        }
        if (below >= wanted) {
            count = below;
        } else {
            entries += below;
            count -= below;
            wanted -= below;
        }
    }
}

static void fill_tile(const builder *b, glc_kd_node leaf) {
    const glc_kd_tree *tree = b->tree;
    const size_t d = b->rows->d;
    const size_t first = leaf.first * tree->side;
    for (size_t place = first; place < first + tree->side; place++) {
        tree->sources[place] = b->entries[glc_min(place, tree->n - 1)].row;
        memcpy(tree->x + place * d, glc_row(b->rows, tree->sources[place]), d * sizeof(float));
    }
    float *box = glc_kd_box(tree, leaf);
    glc_find_extremes(tree->x + first * d, tree->side, d, d, box, box + 4 * glc_groups(b->rows));
}

static void enclose_halves(const glc_kd_tree *tree, glc_kd_node node) {
    const size_t width = 4 * glc_groups(&tree->rows);
    const float *left = glc_kd_box(tree, glc_kd_left(node));
    const float *right = glc_kd_box(tree, glc_kd_right(node));
    float *box = glc_kd_box(tree, node);
    for (size_t j = 0; j < width; j++) {
        box[j] = fminf(left[j], right[j]);
        box[width + j] = fmaxf(left[width + j], right[width + j]);
    }
}

static void split(const builder *b, glc_kd_node node) {
    const size_t first = node.first * b->tree->side;
    const size_t count = glc_min(node.count * b->tree->side, b->tree->n - first);
    entry *entries = b->entries + first;
    const size_t column = widest_column(b->rows, entries, count);
    for (size_t i = 0; i < count; i++) entries[i].key = glc_row(b->rows, entries[i].row)[column];
    select_least(entries, count, glc_kd_left(node).count * b->tree->side);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree, which is balanced */
static void build(const builder *b, glc_kd_node node) {
    if (node.count == 1) {
        fill_tile(b, node);
        return;
    }
    split(b, node);
    build(b, glc_kd_left(node));
    build(b, glc_kd_right(node));
    enclose_halves(b->tree, node);
}

/* The bits of `index` spell the way down from the root. */
static glc_kd_node node_of_level(const builder *b, size_t index) {
    glc_kd_node node = glc_kd_tree_root(b->tree);
    for (unsigned bit = b->level; bit-- > 0;)
        node = (index >> bit) & 1 ? glc_kd_right(node) : glc_kd_left(node);
    return node;
}

static void split_nodes(void *user, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) split(user, node_of_level(user, i));
}

static void build_subtrees(void *user, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) build(user, node_of_level(user, i));
}

/* Splits the top level by level, until there are subtrees enough to share out. */
static void build_in_parallel(builder *b, unsigned threads) {
    const size_t most = glc_min((size_t)SUBTREES_PER_THREAD * threads, b->tree->tiles);
    size_t nodes = 1;
    for (; 2 * nodes <= most; nodes *= 2, b->level++)
        glc_parallel_for(threads, nodes, 1, split_nodes, b);
    glc_parallel_for(threads, nodes, 1, build_subtrees, b);
    while (b->level > 0) {
        b->level--;
        nodes /= 2;
        for (size_t i = 0; i < nodes; i++) enclose_halves(b->tree, node_of_level(b, i));
    }
}

glc_status glc_kd_tree_build_sized(glc_context *ctx, const glc_rows *rows, size_t side,
                                   glc_kd_tree *tree) {
    const size_t tiles = glc_div_up(rows->n, side);
    const size_t places = tiles * side;
    *tree = (glc_kd_tree){.n = rows->n,
                          .side = side,
                          .tiles = tiles,
                          .sources = glc_alloc(ctx, places, sizeof *tree->sources),
                          .x = glc_alloc(ctx, places * rows->d, sizeof *tree->x),
                          .boxes = glc_alloc(ctx, 2 * tiles, 8 * glc_groups(rows) * sizeof(float))};
    if (!tree->sources || !tree->x || !tree->boxes) return GLC_ERR_MEMORY;
    tree->rows = (glc_rows){
        .x = tree->x, .n = places, .d = rows->d, .stride = rows->d, .metric = rows->metric};
    builder b = {rows, tree, .entries = glc_alloc(ctx, rows->n, sizeof(entry))};
    if (!b.entries) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < rows->n; i++) b.entries[i].row = (uint32_t)i;
    build_in_parallel(&b, glc_threads_for(ctx, 64 * rows->n));
    free(b.entries);
    return GLC_OK;
}

void glc_kd_tree_free(glc_kd_tree *tree) {
    free(tree->sources);
    free(tree->x);
    free(tree->boxes);
}

static glc_float4 positive_part(glc_float4 v) {
    return (glc_float4)(GLC_BITS_OF(v) & (v > 0));
}

/* Rounding never reverses an order, so the rule on the gaps between the boxes bounds the rule on
 * their rows exactly. */
float glc_kd_tree_gap(const glc_kd_tree *tree, glc_kd_node a, glc_kd_node b) {
    const bool angular = glc_metric_is_angular(tree->rows.metric);
    const glc_metric metric = angular ? GLC_METRIC_EUCLIDEAN : tree->rows.metric;
    const size_t groups = glc_groups(&tree->rows);
    const glc_float4 *p = (const glc_float4 *)glc_kd_box(tree, a);
    const glc_float4 *q = (const glc_float4 *)glc_kd_box(tree, b);
    const glc_float4 zero = {0, 0, 0, 0};
    glc_float4 sum = zero;
    for (size_t g = 0; g < groups; g++) {
        const glc_float4 gap =
            positive_part(p[g] - q[groups + g]) + positive_part(q[g] - p[groups + g]);
        sum = glc_rule_add(metric, sum, gap, zero);
    }
    const float total = glc_rule_join(metric, glc_rule_join(metric, sum[0], sum[1]),
                                      glc_rule_join(metric, sum[2], sum[3]));
    return angular ? glc_angle_within_chord(total, tree->rows.d) : total;
}
