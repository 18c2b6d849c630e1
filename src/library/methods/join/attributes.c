#include "library/methods/join/attributes.h"

#include <stdlib.h>

enum { MOST_FOR_A_LEAF = 2 * (1 + 2 * 2 * 2) }; /* on each side a band, and runs x parts x edges */

static glc_attribute *add_attribute(glc_attributes *attributes, glc_attribute_kind kind,
                                    const glc_query *query, const glc_query_node *node,
                                    glc_query_column column) {
    const uint32_t stream = query->streams[column.from];
    glc_attribute *attribute = &attributes->all[attributes->count++];
    *attribute =
        (glc_attribute){kind, stream, column.column, attributes->in_stream[stream]++, .node = node};
    return attribute;
}

static glc_attribute *column_attribute(glc_attributes *attributes, const glc_query *query,
                                       glc_query_column column) {
    for (glc_attribute *attribute = attributes->all;
         attribute < attributes->all + attributes->count; attribute++)
        if (attribute->kind == GLC_ATTRIBUTE_COLUMN &&
            attribute->stream == query->streams[column.from] && attribute->column == column.column)
            return attribute;
    glc_attribute *attribute = add_attribute(attributes, GLC_ATTRIBUTE_COLUMN, query, NULL, column);
    attribute->domain = attribute;
    return attribute;
}

static glc_leaf add_comparison(glc_attributes *attributes, const glc_query *query,
                               const glc_query_node *node) {
    glc_attribute *left = column_attribute(attributes, query, node->left.column);
    glc_attribute *right = column_attribute(attributes, query, node->right.column);
    const glc_attribute *absorbed = right->domain;
    left->domain->ordered |=
        absorbed->ordered || glc_relation_mirrored(node->relation) != node->relation;
    for (glc_attribute *attribute = attributes->all;
         attribute < attributes->all + attributes->count; attribute++)
        if (attribute->domain == absorbed) attribute->domain = left->domain;
    return (glc_leaf){{left, right}};
}

static glc_leaf add_band(glc_attributes *attributes, const glc_query *query,
                         const glc_query_node *node) {
    const uint32_t runs = glc_band_has_run(node, false) && glc_band_has_run(node, true) ? 2 : 1;
    glc_leaf leaf;
    for (size_t side = 0; side < 2; side++) {
        const glc_query_column column = side ? node->right.column : node->left.column;
        leaf.sides[side] = add_attribute(attributes, GLC_ATTRIBUTE_BAND, query, node, column);
        leaf.sides[side]->domain = leaf.sides[0];
        for (uint32_t edge = 0; edge < 2 * runs * attributes->parts; edge++)
            add_attribute(attributes, GLC_ATTRIBUTE_EDGE, query, node, column);
    }
    leaf.sides[0]->ordered = true;
    return leaf;
}

static glc_leaf add_leaf(glc_attributes *attributes, const glc_query *query,
                         const glc_query_node *node) {
    if (glc_reads_one_stream(node)) {
        glc_attribute *flag =
            add_attribute(attributes, GLC_ATTRIBUTE_FLAG, query, node, node->left.column);
        return (glc_leaf){{flag, flag}};
    }
    return node->kind == GLC_NODE_COMPARE ? add_comparison(attributes, query, node)
                                          : add_band(attributes, query, node);
}

glc_status glc_attributes_create(glc_context *ctx, glc_query *const *queries, size_t query_count,
                                 const glc_window *windows, uint32_t parts,
                                 glc_attributes *attributes) {
    size_t nodes = 0;
    for (size_t q = 0; q < query_count; q++) nodes += queries[q]->node_count;
    *attributes = (glc_attributes){.parts = parts};
    attributes->all = glc_alloc(ctx, nodes * MOST_FOR_A_LEAF, sizeof *attributes->all);
    attributes->leaves = glc_alloc(ctx, query_count, sizeof *attributes->leaves);
    if (!attributes->all || !attributes->leaves) return GLC_ERR_MEMORY;
    for (size_t q = 0; q < query_count; q++)
        for (size_t n = 0; n < queries[q]->node_count; n++)
            if (glc_is_leaf(&queries[q]->nodes[n]))
                attributes->leaves[q][n] = add_leaf(attributes, queries[q], &queries[q]->nodes[n]);
    for (glc_attribute *attribute = attributes->all;
         attribute < attributes->all + attributes->count; attribute++) {
        attribute->keys = glc_alloc(ctx, windows[attribute->stream].slots, sizeof *attribute->keys);
        if (!attribute->keys) return GLC_ERR_MEMORY;
    }
    return GLC_OK;
}

void glc_attributes_free(glc_attributes *attributes) {
    for (size_t l = 0; l < attributes->count; l++) free(attributes->all[l].keys);
    free(attributes->all);
    free(attributes->leaves);
    *attributes = (glc_attributes){0};
}
