/* A join query as a tree, with every name resolved. parse.c gives the grammar. */
#ifndef GLC_METHODS_JOIN_QUERY_H
#define GLC_METHODS_JOIN_QUERY_H

#include "library/core/context.h"

#include <glcluster/join.h>

enum {
    GLC_QUERY_MAX_STREAMS = GLC_MAX_JOIN_WAYS,
    GLC_QUERY_MAX_TESTS = 64,   /* comparisons in a predicate */
    GLC_QUERY_MAX_NESTING = 32, /* parentheses within parentheses */
    GLC_QUERY_MAX_NODES = 2 * GLC_QUERY_MAX_TESTS - 1,
    GLC_QUERY_MAX_OUTPUTS = 4096,
    GLC_QUERY_MAX_WINDOW = GLC_MAX_JOIN_WINDOW
};

/* A stream that queries may name. Its probability is not among the columns. */
typedef struct glc_query_schema {
    const char *name;
    const char *const *columns;
    uint32_t column_count;
} glc_query_schema;

typedef struct glc_query_column {
    uint32_t from;   /* the stream's place in FROM */
    uint32_t column; /* the column's place in that stream's schema */
} glc_query_column;

typedef enum glc_operand_kind {
    GLC_OPERAND_COLUMN,
    GLC_OPERAND_INTEGER,
    GLC_OPERAND_UNSIGNED, /* only 2^63..2^64-1 */
    GLC_OPERAND_REAL,     /* finite */
    GLC_OPERAND_TEXT
} glc_operand_kind;

typedef struct glc_operand {
    glc_operand_kind kind;
    union {
        glc_query_column column;
        int64_t integer;
        uint64_t unsigned_integer;
        double real;
        const char *text; /* the query's own */
    };
} glc_operand;

/* The outcomes that pass, as bits. */
typedef enum glc_relation {
    GLC_RELATION_LESS = 1,
    GLC_RELATION_EQUAL = 2,
    GLC_RELATION_LESS_EQUAL = 3,
    GLC_RELATION_GREATER = 4,
    GLC_RELATION_NOT_EQUAL = 5,
    GLC_RELATION_GREATER_EQUAL = 6
} glc_relation;

/* The relation of b to a, given that of a to b. */
static inline glc_relation glc_relation_mirrored(glc_relation relation) {
    return (glc_relation)((relation & 2U) | (relation & 1U) << 2 | (relation & 4U) >> 2);
}

typedef enum glc_node_kind {
    GLC_NODE_COMPARE,  /* left relation right */
    GLC_NODE_DISTANCE, /* abs(left - right) relation bound */
    GLC_NODE_AND,
    GLC_NODE_OR
} glc_node_kind;

typedef struct glc_query_node {
    glc_node_kind kind;
    uint32_t streams;     /* bit i: this subtree reads the stream at place i of FROM */
    uint32_t children[2]; /* of AND and OR; both are earlier nodes */
    glc_relation relation;
    glc_operand left;  /* always a column */
    glc_operand right; /* a column, perhaps of the same stream, or a constant; no text under abs */
    glc_operand bound; /* a number */
} glc_query_node;

typedef struct glc_query_output {
    glc_query_column source;
    const char *name; /* the alias, or else "R.a"; the query's own */
} glc_query_output;

typedef struct glc_query {
    uint32_t stream_count;                   /* 2..GLC_QUERY_MAX_STREAMS */
    uint32_t streams[GLC_QUERY_MAX_STREAMS]; /* FROM, as distinct places among the schemas */
    uint32_t window;                         /* 1..GLC_QUERY_MAX_WINDOW */

    /* In postfix order, so the root is the last. None without WHERE: every combination passes. */
    uint32_t node_count;
    glc_query_node nodes[GLC_QUERY_MAX_NODES];

    /* The select list. `*` is spelled out, without the columns that repeat an earlier one. */
    uint32_t output_count;
    glc_query_output *outputs;

    struct glc_query_string *strings; /* what `text` and `name` point into */
} glc_query;

/* Fails with GLC_ERR_ARGUMENT and a message whose last two lines show the place, or with
 * GLC_ERR_MEMORY. Nothing is borrowed. `*out` is yours, for glc_query_destroy(); NULL on failure.
 */
glc_status glc_query_parse(glc_context *ctx, const char *text, const glc_query_schema *schemas,
                           uint32_t schema_count, glc_query **out);
void glc_query_destroy(glc_query *query);

/* The nodes that the top-level `and`s join, from left to right. Returns their number. */
uint32_t glc_query_conjuncts(const glc_query *query, uint32_t nodes[GLC_QUERY_MAX_TESTS]);

/* Whether those nodes equate the column, directly or through others, with an earlier one. */
bool glc_query_repeats_earlier(const glc_query *query, glc_query_column column);

/* `size` zeroed bytes that live as long as the query. NULL as from glc_alloc(). */
char *glc_query_new_string(glc_context *ctx, glc_query *query, size_t size);

#endif
