#include "library/methods/join/query.h"

#include <stdlib.h>

struct glc_query_string {
    struct glc_query_string *next;
    char text[];
};

char *glc_query_new_string(glc_context *ctx, glc_query *query, size_t size) {
    struct glc_query_string *string = glc_alloc(ctx, 1, sizeof *string + size);
    if (!string) return NULL;
    string->next = query->strings;
    query->strings = string;
    return string->text;
}

void glc_query_destroy(glc_query *query) {
    if (!query) return;
    while (query->strings) {
        struct glc_query_string *next = query->strings->next;
        free(query->strings);
        query->strings = next;
    }
    free(query->outputs);
    free(query);
}

uint32_t glc_query_conjuncts(const glc_query *query, uint32_t nodes[GLC_QUERY_MAX_TESTS]) {
    uint32_t pending[GLC_QUERY_MAX_TESTS];
    uint32_t pending_count = 0;
    uint32_t count = 0;
    if (query->node_count) pending[pending_count++] = query->node_count - 1;
    while (pending_count) {
        const uint32_t index = pending[--pending_count];
        const glc_query_node *node = &query->nodes[index];
        if (node->kind == GLC_NODE_AND) {
            pending[pending_count++] = node->children[1];
            pending[pending_count++] = node->children[0];
        } else {
            nodes[count++] = index;
        }
    }
    return count;
}

/* A column's place in the order of `select *`. */
static uint64_t rank(glc_query_column column) {
    return (uint64_t)column.from << 32 | column.column;
}

static bool equates_columns(const glc_query_node *node) {
    return node->kind == GLC_NODE_COMPARE && node->relation == GLC_RELATION_EQUAL &&
           node->right.kind == GLC_OPERAND_COLUMN;
}

/* A breadth-first search, in which each equality is followed once. */
bool glc_query_repeats_earlier(const glc_query *query, glc_query_column column) {
    uint32_t conjuncts[GLC_QUERY_MAX_TESTS];
    const uint32_t conjunct_count = glc_query_conjuncts(query, conjuncts);
    bool followed[GLC_QUERY_MAX_TESTS] = {false};
    uint64_t equals[GLC_QUERY_MAX_TESTS + 1] = {rank(column)};
    uint32_t equal_count = 1;
    for (uint32_t i = 0; i < equal_count; i++) {
        if (equals[i] < rank(column)) return true;
        for (uint32_t c = 0; c < conjunct_count; c++) {
            const glc_query_node *node = &query->nodes[conjuncts[c]];
            if (followed[c] || !equates_columns(node)) continue;
            const uint64_t left = rank(node->left.column);
            const uint64_t right = rank(node->right.column);
            followed[c] = left == equals[i] || right == equals[i];
            if (followed[c]) equals[equal_count++] = left == equals[i] ? right : left;
        }
    }
    return false;
}
