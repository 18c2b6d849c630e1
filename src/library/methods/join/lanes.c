#include "library/methods/join/lanes.h"

#include <stdlib.h>

enum { MOST_FOR_A_LEAF = 2 * (1 + 2 * 2 * 2) }; /* on each side a band, and runs x parts x edges */

static glc_lane *add_lane(glc_lanes *lanes, glc_lane_kind kind, const glc_query *query,
                          const glc_query_node *node, glc_query_column column) {
    const uint32_t stream = query->streams[column.from];
    glc_lane *lane = &lanes->all[lanes->count++];
    *lane = (glc_lane){kind, stream, column.column, lanes->in_stream[stream]++, .node = node};
    return lane;
}

static glc_lane *column_lane(glc_lanes *lanes, const glc_query *query, glc_query_column column) {
    for (glc_lane *lane = lanes->all; lane < lanes->all + lanes->count; lane++)
        if (lane->kind == GLC_LANE_COLUMN && lane->stream == query->streams[column.from] &&
            lane->column == column.column)
            return lane;
    glc_lane *lane = add_lane(lanes, GLC_LANE_COLUMN, query, NULL, column);
    lane->domain = lane;
    return lane;
}

static glc_leaf add_comparison(glc_lanes *lanes, const glc_query *query,
                               const glc_query_node *node) {
    glc_lane *left = column_lane(lanes, query, node->left.column);
    glc_lane *right = column_lane(lanes, query, node->right.column);
    const glc_lane *absorbed = right->domain;
    left->domain->ordered |=
        absorbed->ordered || glc_relation_mirrored(node->relation) != node->relation;
    for (glc_lane *lane = lanes->all; lane < lanes->all + lanes->count; lane++)
        if (lane->domain == absorbed) lane->domain = left->domain;
    return (glc_leaf){{left, right}};
}

static glc_leaf add_band(glc_lanes *lanes, const glc_query *query, const glc_query_node *node) {
    const uint32_t runs = glc_band_has_run(node, false) && glc_band_has_run(node, true) ? 2 : 1;
    glc_leaf leaf;
    for (size_t side = 0; side < 2; side++) {
        const glc_query_column column = side ? node->right.column : node->left.column;
        leaf.sides[side] = add_lane(lanes, GLC_LANE_BAND, query, node, column);
        leaf.sides[side]->domain = leaf.sides[0];
        for (uint32_t edge = 0; edge < 2 * runs * lanes->parts; edge++)
            add_lane(lanes, GLC_LANE_EDGE, query, node, column);
    }
    leaf.sides[0]->ordered = true;
    return leaf;
}

static glc_leaf add_leaf(glc_lanes *lanes, const glc_query *query, const glc_query_node *node) {
    if (glc_reads_one_stream(node)) {
        glc_lane *flag = add_lane(lanes, GLC_LANE_FLAG, query, node, node->left.column);
        return (glc_leaf){{flag, flag}};
    }
    return node->kind == GLC_NODE_COMPARE ? add_comparison(lanes, query, node)
                                          : add_band(lanes, query, node);
}

glc_status glc_lanes_create(glc_context *ctx, glc_query *const *queries, size_t query_count,
                            const glc_window *windows, uint32_t parts, glc_lanes *lanes) {
    size_t nodes = 0;
    for (size_t q = 0; q < query_count; q++) nodes += queries[q]->node_count;
    *lanes = (glc_lanes){.parts = parts};
    lanes->all = glc_alloc(ctx, nodes * MOST_FOR_A_LEAF, sizeof *lanes->all);
    lanes->leaves = glc_alloc(ctx, query_count, sizeof *lanes->leaves);
    if (!lanes->all || !lanes->leaves) return GLC_ERR_MEMORY;
    for (size_t q = 0; q < query_count; q++)
        for (size_t n = 0; n < queries[q]->node_count; n++)
            if (glc_is_leaf(&queries[q]->nodes[n]))
                lanes->leaves[q][n] = add_leaf(lanes, queries[q], &queries[q]->nodes[n]);
    for (glc_lane *lane = lanes->all; lane < lanes->all + lanes->count; lane++) {
        lane->keys = glc_alloc(ctx, windows[lane->stream].slots, sizeof *lane->keys);
        if (!lane->keys) return GLC_ERR_MEMORY;
    }
    return GLC_OK;
}

void glc_lanes_free(glc_lanes *lanes) {
    for (size_t l = 0; l < lanes->count; l++) free(lanes->all[l].keys);
    free(lanes->all);
    free(lanes->leaves);
    *lanes = (glc_lanes){0};
}
