/* ARFF's words: bare, or in either kind of quotes with backslash escapes. */
#ifndef GLC_COMMAND_READ_ARFF_TOKEN_H
#define GLC_COMMAND_READ_ARFF_TOKEN_H

#include "command/base/span.h"

/* A walk along one line. */
typedef struct tokens {
    span rest;
    char *unquoted; /* room for as many bytes as the line has */
} tokens;

/* False where no word stands, or where its quote is never closed. */
bool tokens_word(tokens *t, span *word);

/* Passes over `mark` if it comes next. */
bool tokens_accept(tokens *t, char mark);

/* Nothing is left but a comment. */
bool tokens_ended(const tokens *t);

#endif
