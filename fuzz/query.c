/* The parser of join queries. One that is refused must be told where, and one that is accepted
 * must give the tree that query.h promises. */
#include "library/methods/join/query.h"
#include "archive.h"
#include "harness.h"

#include <math.h>

size_t fuzz_accepted;

static const glc_query_schema SCHEMAS[] = {
    {"R", (const char *const[]){"a", "b", "c"}, 3},
    {"S", (const char *const[]){"d", "e"}, 2},
    {"T", (const char *const[]){"f", "g"}, 2},
    {"window", (const char *const[]){"a", "A", "from", "température", "say \"when\""}, 5},
    {"r", NULL, 0},
};

/* The stream's bit. */
static uint32_t check_column(const glc_query *query, glc_query_column column) {
    CHECK(column.from < query->stream_count);
    CHECK(column.column < SCHEMAS[query->streams[column.from]].column_count);
    return 1U << column.from;
}

static uint32_t check_operand(const glc_query *query, const glc_operand *operand) {
    if (operand->kind == GLC_OPERAND_REAL) CHECK(isfinite(operand->real));
    if (operand->kind == GLC_OPERAND_UNSIGNED) CHECK(operand->unsigned_integer > INT64_MAX);
    if (operand->kind == GLC_OPERAND_TEXT) CHECK(operand->text);
    return operand->kind == GLC_OPERAND_COLUMN ? check_column(query, operand->column) : 0;
}

static void check_test(const glc_query *query, const glc_query_node *node) {
    CHECK(node->relation >= GLC_RELATION_LESS && node->relation <= GLC_RELATION_GREATER_EQUAL);
    CHECK(node->left.kind == GLC_OPERAND_COLUMN);
    CHECK(node->streams ==
          (check_operand(query, &node->left) | check_operand(query, &node->right)));
    if (node->kind != GLC_NODE_DISTANCE) return;
    CHECK(node->right.kind != GLC_OPERAND_TEXT && node->bound.kind != GLC_OPERAND_TEXT);
    CHECK(check_operand(query, &node->bound) == 0);
}

/* Runs the nodes as a postfix program. */
static void check_predicate(const glc_query *query) {
    uint32_t stack[GLC_QUERY_MAX_NODES];
    uint32_t depth = 0;
    CHECK(query->node_count <= GLC_QUERY_MAX_NODES);
    for (uint32_t i = 0; i < query->node_count; i++) {
        const glc_query_node *node = &query->nodes[i];
        if (node->kind == GLC_NODE_AND || node->kind == GLC_NODE_OR) {
            CHECK(depth >= 2);
            const uint32_t right = stack[--depth];
            const uint32_t left = stack[--depth];
            CHECK(node->children[0] == left && node->children[1] == right);
            CHECK(node->streams == (query->nodes[left].streams | query->nodes[right].streams));
        } else {
            check_test(query, node);
        }
        stack[depth++] = i;
    }
    CHECK(depth == (query->node_count > 0));
}

static void check_query(const glc_query *query) {
    CHECK(query->stream_count >= 2 && query->stream_count <= GLC_QUERY_MAX_STREAMS);
    for (uint32_t i = 0; i < query->stream_count; i++) {
        CHECK(query->streams[i] < COUNT(SCHEMAS));
        for (uint32_t j = 0; j < i; j++) CHECK(query->streams[i] != query->streams[j]);
    }
    CHECK(query->window >= 1 && query->window <= GLC_QUERY_MAX_WINDOW);
    check_predicate(query);
    for (uint32_t i = 0; i < query->output_count; i++) {
        check_column(query, query->outputs[i].source);
        for (uint32_t j = 0; j < i; j++)
            CHECK(strcmp(query->outputs[i].name, query->outputs[j].name) != 0);
    }
}

/* Three lines, of which the last ends in the caret. */
static void check_message(const char *message) {
    size_t breaks = 0;
    for (const char *at = message; *at; at++) breaks += *at == '\n';
    CHECK(breaks == 2 && message[strlen(message) - 1] == '^');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    CHECK(text);
    memcpy(text, data, size);
    glc_query *query = NULL;
    const glc_status status = glc_query_parse(context(), text, SCHEMAS, COUNT(SCHEMAS), &query);
    free(text); /* a query borrows nothing */
    CHECK(status == (query ? GLC_OK : GLC_ERR_ARGUMENT));
    if (query)
        check_query(query);
    else
        check_message(glc_error_message(context()));
    fuzz_accepted += query != NULL;
    glc_query_destroy(query);
    return 0;
}
