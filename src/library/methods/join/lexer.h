/* The tokens of a query. A token is a place in the text, and knows no more than its successor. */
#ifndef GLC_METHODS_JOIN_LEXER_H
#define GLC_METHODS_JOIN_LEXER_H

#include "library/methods/join/query.h"

typedef enum glc_token_kind {
    GLC_TOKEN_END,
    GLC_TOKEN_WORD,   /* a keyword or a name; its place decides which */
    GLC_TOKEN_QUOTED, /* "a name" */
    GLC_TOKEN_TEXT,   /* 'a constant' */
    GLC_TOKEN_NUMBER, /* without its sign */
    GLC_TOKEN_RELATION,
    GLC_TOKEN_SYMBOL, /* any other character */
    GLC_TOKEN_INVALID
} glc_token_kind;

typedef struct glc_token {
    glc_token_kind kind;
    const char *start;
    size_t length;
    glc_relation relation; /* of GLC_TOKEN_RELATION */
    char symbol;           /* of GLC_TOKEN_SYMBOL */
    const char *problem;   /* of GLC_TOKEN_INVALID */
} glc_token;

glc_token glc_token_first(const char *text);
glc_token glc_token_after(const glc_token *token);

static inline bool glc_token_is_symbol(const glc_token *token, char symbol) {
    return token->kind == GLC_TOKEN_SYMBOL && token->symbol == symbol;
}

/* Whether the token is this word, in any case. */
bool glc_token_is_word(const glc_token *token, const char *word);

/* Whether the `length` bytes at `a` are all of `b`, but for the case of ASCII letters. */
bool glc_same_letters(const char *a, size_t length, const char *b);

/* Writes a word, name or text without its quotes, in at most `length` + 1 bytes. */
void glc_token_unquote(const glc_token *token, char *text);

/* A number's value: an integer if it is written as one and fits 64 bits. False beyond a double. */
bool glc_token_number(const glc_token *token, bool negative, glc_operand *value);

#endif
