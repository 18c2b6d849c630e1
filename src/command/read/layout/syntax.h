/* How a file of delimited text is written: what the options say, and later what was guessed. */
#ifndef GLC_COMMAND_READ_LAYOUT_SYNTAX_H
#define GLC_COMMAND_READ_LAYOUT_SYNTAX_H

#include "command/base/error.h"
#include "command/read/options.h"
#include "command/read/split/fields.h"

typedef enum header_choice { HEADER_GUESS = 0, HEADER_YES, HEADER_NO } header_choice;

typedef struct syntax {
    dialect how;         /* its separator is 0 until known */
    char decimal;        /* 0 until known */
    char thousands;      /* 0: none */
    bool doubts_points;  /* nothing has shown that 1.234 is not a thousand and more */
    bool doubts_decimal; /* no number has shown its mark */
    bool doubts_comma;   /* two columns like "1,5" may be one */
    header_choice header;
    bool has_skip;
    uint64_t skip;
} syntax;

bool syntax_from_options(const table_options *options, syntax *out, io_error *error);

#endif
