/* The query language, by recursive descent. It is that of Jiang, Qian and Chen 2014, Definition 6,
 * with constants, a select list, abs() and an optional `where`.
 *
 *     query     = "select" item {"," item} "from" name {"," name} [","]
 *                 ["where" condition] "window" integer [";"]
 *     item      = "*" | name "." "*" | column ["as" name]
 *     condition = term {"or" term}
 *     term      = atom {"and" atom}
 *     atom      = "(" condition ")" | side relation side
 *     side      = operand | "abs" "(" operand "-" operand ")"
 *     operand   = column | ["+" | "-"] number | text
 *     column    = [name "."] name
 *
 * Each rule of a condition appends its nodes to the query, with its root last. */
#include "library/methods/join/parser/parser.h"

static void advance(glc_parser *parser) {
    parser->token = glc_token_after(&parser->token);
}

static bool take_symbol(glc_parser *parser, char symbol) {
    const bool found = glc_token_is_symbol(&parser->token, symbol);
    if (found) advance(parser);
    return found;
}

static bool take_word(glc_parser *parser, const char *word) {
    const bool found = glc_token_is_word(&parser->token, word);
    if (found) advance(parser);
    return found;
}

static bool is_followed_by(const glc_parser *parser, char symbol) {
    const glc_token next = glc_token_after(&parser->token);
    return glc_token_is_symbol(&next, symbol);
}

static bool is_name(const glc_token *token) {
    return token->kind == GLC_TOKEN_WORD || token->kind == GLC_TOKEN_QUOTED;
}

/* A keyword is a name before a dot, and so is `window` without a number: it may be a sensor's. */
static bool at_name(const glc_parser *parser) {
    static const char *const keywords[] = {"select", "from", "where", "and", "or", "not", "as"};
    const glc_token *token = &parser->token;
    if (glc_token_is_word(token, "window")) return glc_token_after(token).kind != GLC_TOKEN_NUMBER;
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (glc_token_is_word(token, keywords[i])) return is_followed_by(parser, '.');
    return is_name(token);
}

/* The current token is a name, or a star if those are allowed. */
static glc_status parse_column(glc_parser *parser, bool allow_star, glc_column_name *name) {
    *name = (glc_column_name){.stream = parser->token, .column = parser->token};
    advance(parser);
    name->qualified = is_name(&name->stream) && take_symbol(parser, '.');
    if (!name->qualified) return GLC_OK;
    name->column = parser->token;
    if (!is_name(&name->column) && !(allow_star && glc_token_is_symbol(&name->column, '*')))
        return glc_parser_expected(parser, "a column's name, in double quotes unless it is a word");
    advance(parser);
    return GLC_OK;
}

static glc_status parse_number(glc_parser *parser, glc_operand *value) {
    const bool negative = take_symbol(parser, '-');
    if (!negative) take_symbol(parser, '+');
    if (parser->token.kind != GLC_TOKEN_NUMBER)
        return glc_parser_expected(parser, negative ? "a number" : "a column or a constant");
    if (!glc_token_number(&parser->token, negative, value))
        return glc_parser_fail(parser, parser->token.start,
                               "this number is too large for a double");
    advance(parser);
    return GLC_OK;
}

static glc_status parse_operand(glc_parser *parser, glc_operand *operand) {
    const glc_token token = parser->token;
    if (token.kind == GLC_TOKEN_TEXT) {
        advance(parser);
        operand->kind = GLC_OPERAND_TEXT;
        return glc_parser_keep(parser, &token, &operand->text);
    }
    if (!at_name(parser)) return parse_number(parser, operand);
    if (is_followed_by(parser, '('))
        return glc_parser_fail(parser, token.start,
                               "the only function is abs, as in abs(R.x - S.y) <= 0.5");
    glc_column_name name;
    GLC_TRY(parse_column(parser, false, &name));
    operand->kind = GLC_OPERAND_COLUMN;
    return glc_parser_find_column(parser, &name, &operand->column);
}

/* One side of a comparison: `first`, or abs(first - second). */
typedef struct side {
    const char *place;
    bool is_distance;
    glc_operand first, second;
} side;

static glc_status parse_side(glc_parser *parser, side *out) {
    *out = (side){.place = parser->token.start};
    out->is_distance = glc_token_is_word(&parser->token, "abs") && is_followed_by(parser, '(');
    if (!out->is_distance) return parse_operand(parser, &out->first);
    advance(parser);
    advance(parser);
    GLC_TRY(parse_operand(parser, &out->first));
    if (!take_symbol(parser, '-')) return glc_parser_expected(parser, "`-`, as in abs(R.x - S.y)");
    GLC_TRY(parse_operand(parser, &out->second));
    if (!take_symbol(parser, ')')) return glc_parser_expected(parser, "`)`");
    if (out->first.kind == GLC_OPERAND_TEXT || out->second.kind == GLC_OPERAND_TEXT)
        return glc_parser_fail(parser, out->place, "abs takes columns and numbers, not text");
    return GLC_OK;
}

static glc_status make_distance(const glc_parser *parser, const side *distance,
                                glc_relation relation, const side *bound, glc_query_node *node) {
    if (bound->is_distance || bound->first.kind == GLC_OPERAND_COLUMN ||
        bound->first.kind == GLC_OPERAND_TEXT)
        return glc_parser_fail(parser, bound->place,
                               "abs is compared with a number, as in abs(R.x - S.y) <= 0.5");
    *node = (glc_query_node){GLC_NODE_DISTANCE, .relation = relation, .left = distance->first,
                             .right = distance->second, .bound = bound->first};
    return GLC_OK;
}

/* Turns a test round, if need be, so that a column is on its left. */
static glc_status add_test(glc_parser *parser, const char *place, glc_query_node node) {
    if (node.left.kind != GLC_OPERAND_COLUMN) {
        const glc_operand constant = node.left;
        node.left = node.right;
        node.right = constant;
        if (node.kind == GLC_NODE_COMPARE) node.relation = glc_relation_mirrored(node.relation);
    }
    if (node.left.kind != GLC_OPERAND_COLUMN)
        return glc_parser_fail(parser, place,
                               "this compares constants alone; name a column, or leave out "
                               "`where` to get every combination");
    if (++parser->tests > GLC_QUERY_MAX_TESTS)
        return glc_parser_fail(parser, place, "a query has at most %d comparisons",
                               GLC_QUERY_MAX_TESTS);
    node.streams = 1U << node.left.column.from;
    if (node.right.kind == GLC_OPERAND_COLUMN) node.streams |= 1U << node.right.column.from;
    parser->query->nodes[parser->query->node_count++] = node;
    return GLC_OK;
}

static glc_status parse_comparison(glc_parser *parser) {
    side left;
    side right;
    GLC_TRY(parse_side(parser, &left));
    if (parser->token.kind != GLC_TOKEN_RELATION)
        return glc_parser_expected(parser, "one of = != < <= > >=");
    const glc_relation relation = parser->token.relation;
    advance(parser);
    GLC_TRY(parse_side(parser, &right));

    glc_query_node node = {GLC_NODE_COMPARE, .relation = relation, .left = left.first,
                           .right = right.first};
    if (left.is_distance)
        GLC_TRY(make_distance(parser, &left, relation, &right, &node));
    else if (right.is_distance)
        GLC_TRY(make_distance(parser, &right, glc_relation_mirrored(relation), &left, &node));
    return add_test(parser, left.place, node);
}

/* Joins the subtree at `left` with the latest one. */
static void add_branch(glc_query *query, glc_node_kind kind, uint32_t left) {
    const uint32_t right = query->node_count - 1;
    query->nodes[query->node_count++] =
        (glc_query_node){kind, .streams = query->nodes[left].streams | query->nodes[right].streams,
                         .children = {left, right}};
}

/* NOLINTBEGIN(misc-no-recursion): GLC_QUERY_MAX_NESTING bounds it */
static glc_status parse_condition(glc_parser *parser);

static glc_status parse_atom(glc_parser *parser) {
    const char *place = parser->token.start;
    if (!take_symbol(parser, '(')) return parse_comparison(parser);
    if (++parser->nesting > GLC_QUERY_MAX_NESTING)
        return glc_parser_fail(parser, place, "parentheses nest at most %d deep",
                               GLC_QUERY_MAX_NESTING);
    GLC_TRY(parse_condition(parser));
    parser->nesting--;
    return take_symbol(parser, ')') ? GLC_OK : glc_parser_expected(parser, "`and`, `or` or `)`");
}

static glc_status parse_term(glc_parser *parser) {
    GLC_TRY(parse_atom(parser));
    while (take_word(parser, "and")) {
        const uint32_t left = parser->query->node_count - 1;
        GLC_TRY(parse_atom(parser));
        add_branch(parser->query, GLC_NODE_AND, left);
    }
    return GLC_OK;
}

static glc_status parse_condition(glc_parser *parser) {
    GLC_TRY(parse_term(parser));
    while (take_word(parser, "or")) {
        const uint32_t left = parser->query->node_count - 1;
        GLC_TRY(parse_term(parser));
        add_branch(parser->query, GLC_NODE_OR, left);
    }
    return GLC_OK;
}
/* NOLINTEND(misc-no-recursion) */

static glc_status parse_item(glc_parser *parser, bool resolve) {
    if (!at_name(parser) && !glc_token_is_symbol(&parser->token, '*'))
        return glc_parser_expected(parser, "`*` or a column");
    glc_column_name name;
    GLC_TRY(parse_column(parser, true, &name));
    const bool renamed = is_name(&name.column) && take_word(parser, "as");
    const glc_token alias = parser->token;
    if (renamed) {
        if (!at_name(parser)) return glc_parser_expected(parser, "a name for the column");
        advance(parser);
    }
    return resolve ? glc_parser_add_outputs(parser, &name, renamed ? &alias : NULL) : GLC_OK;
}

static glc_status parse_items(glc_parser *parser, bool resolve) {
    do GLC_TRY(parse_item(parser, resolve));
    while (take_symbol(parser, ','));
    return GLC_OK;
}

/* The paper prints a comma after the last stream. */
static glc_status parse_streams(glc_parser *parser) {
    if (!at_name(parser)) return glc_parser_expected(parser, "a stream's name");
    do {
        GLC_TRY(glc_parser_add_stream(parser, &parser->token));
        advance(parser);
    } while (take_symbol(parser, ',') && at_name(parser));
    if (parser->query->stream_count < 2)
        return glc_parser_expected(parser, "a second stream, as in `from R, S`");
    return GLC_OK;
}

static glc_status parse_window(glc_parser *parser) {
    glc_operand size;
    if (parser->token.kind != GLC_TOKEN_NUMBER || !glc_token_number(&parser->token, false, &size) ||
        size.kind != GLC_OPERAND_INTEGER || size.integer < 1 || size.integer > GLC_QUERY_MAX_WINDOW)
        return glc_parser_fail(parser, parser->token.start,
                               "a window is a whole number of tuples, from 1 to %d",
                               GLC_QUERY_MAX_WINDOW);
    parser->query->window = (uint32_t)size.integer;
    advance(parser);
    return GLC_OK;
}

static glc_status parse_query(glc_parser *parser) {
    if (!take_word(parser, "select")) return glc_parser_expected(parser, "`select`");
    const glc_token items = parser->token;
    GLC_TRY(parse_items(parser, false));
    if (!take_word(parser, "from")) return glc_parser_expected(parser, "`,` or `from`");
    GLC_TRY(parse_streams(parser));
    const bool filtered = take_word(parser, "where");
    if (filtered) GLC_TRY(parse_condition(parser));
    if (!take_word(parser, "window"))
        return glc_parser_expected(parser, filtered ? "`and`, `or` or `window N`"
                                                    : "`,`, `where` or `window N`");
    GLC_TRY(parse_window(parser));
    take_symbol(parser, ';');
    if (parser->token.kind != GLC_TOKEN_END)
        return glc_parser_expected(parser, "the end after the window's number of tuples");

    /* Only now can the select list be understood, so it is read a second time. */
    parser->token = items;
    return parse_items(parser, true);
}

glc_status glc_query_parse(glc_context *ctx, const char *text, const glc_query_schema *schemas,
                           uint32_t schema_count, glc_query **out) {
    *out = NULL;
    glc_query *query = glc_alloc(ctx, 1, sizeof *query);
    if (!query) return GLC_ERR_MEMORY;
    query->outputs = glc_alloc(ctx, GLC_QUERY_MAX_OUTPUTS, sizeof *query->outputs);
    glc_parser parser = {ctx, text, schemas, schema_count, query, .token = glc_token_first(text)};
    const glc_status status = query->outputs ? parse_query(&parser) : GLC_ERR_MEMORY;
    if (status == GLC_OK)
        *out = query;
    else
        glc_query_destroy(query);
    return status;
}
