#include "library/methods/join/comparisons.h"

#include "library/methods/join/join.h"

static glc_comparison describe(const glc_query *tree, const glc_query_node *node) {
    const bool is_distance = node->kind == GLC_NODE_DISTANCE;
    const bool is_pair = node->right.kind == GLC_OPERAND_COLUMN;
    const bool is_text = node->right.kind == GLC_OPERAND_TEXT;
    const bool is_equality =
        node->relation == GLC_RELATION_EQUAL || node->relation == GLC_RELATION_NOT_EQUAL;
    const glc_query_column a = node->left.column;
    const glc_query_column b = is_pair ? node->right.column : a;
    return (glc_comparison){.streams = {tree->streams[a.from], tree->streams[b.from]},
                            .columns = {a.column, b.column},
                            .is_ordered = is_distance || !is_equality,
                            .is_distance = is_distance,
                            .has_constant = !is_pair,
                            .text = is_text ? node->right.text : NULL};
}

size_t glc_join_comparisons(const glc_join *join, glc_comparison *list) {
    size_t count = 0;
    for (size_t q = 0; q < join->query_count; q++) {
        const glc_query *tree = join->trees[q];
        for (size_t i = 0; i < tree->node_count; i++) {
            if (!glc_is_leaf(&tree->nodes[i])) continue;
            if (list) list[count] = describe(tree, &tree->nodes[i]);
            count++;
        }
    }
    return count;
}
