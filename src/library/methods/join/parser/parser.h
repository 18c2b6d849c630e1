/* What the parts of the parser share: the grammar is in parse.c, the meaning of names in
 * parse_names.c, and the form of messages in parse_errors.c. */
#ifndef GLC_METHODS_JOIN_PARSER_PARSER_H
#define GLC_METHODS_JOIN_PARSER_PARSER_H

#include "library/methods/join/lexer.h"

typedef struct glc_parser {
    glc_context *ctx;
    const char *text;
    const glc_query_schema *schemas;
    uint32_t schema_count;
    glc_query *query;
    glc_token token; /* the first that is not yet taken */
    uint32_t tests;
    uint32_t nesting;
} glc_parser;

/* A column as written: `column` or `stream.column`. In a select list the column may be a star. */
typedef struct glc_column_name {
    bool qualified;
    glc_token stream;
    glc_token column;
} glc_column_name;

/* Sets a message that points at `place` in the query. */
void glc_parser_complain(const glc_parser *parser, const char *place, const char *format, ...)
    GLC_PRINTF(3);
#define glc_parser_fail(...) (glc_parser_complain(__VA_ARGS__), GLC_ERR_ARGUMENT)

/* Sets a message that `wanted` should stand where the current token does. */
void glc_parser_miss(const glc_parser *parser, const char *wanted);
#define glc_parser_expected(parser, wanted) (glc_parser_miss(parser, wanted), GLC_ERR_ARGUMENT)

/* How much of a token a message repeats, for "%.*s". */
int glc_token_shown(const glc_token *token);

/* Names for a message: as many as fit, and the number of the rest. Start it at zero. */
typedef struct glc_name_list {
    char text[240];
    size_t length;
    size_t left_out;
} glc_name_list;

/* Adds `name`, or `stream.name` unless `stream` is NULL. */
void glc_name_list_add(glc_name_list *list, const char *stream, const char *name);
const char *glc_name_list_text(glc_name_list *list);

/* The token without its quotes, as a string that the query owns. */
glc_status glc_parser_keep(glc_parser *parser, const glc_token *token, const char **text);

/* Appends a stream to FROM. */
glc_status glc_parser_add_stream(glc_parser *parser, const glc_token *name);

/* FROM must be complete for this, and the predicate too for the next. `alias` may be NULL. */
glc_status glc_parser_find_column(glc_parser *parser, const glc_column_name *name,
                                  glc_query_column *column);
glc_status glc_parser_add_outputs(glc_parser *parser, const glc_column_name *name,
                                  const glc_token *alias);

#endif
