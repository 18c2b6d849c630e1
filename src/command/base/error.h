/* How the command's modules say what went wrong. They never print; the command does. */
#ifndef GLC_COMMAND_BASE_ERROR_H
#define GLC_COMMAND_BASE_ERROR_H

#include "library/os/compiler.h"

#include <stdbool.h>

typedef struct io_error {
    bool usage;     /* the options are at fault (exit 2), not the data or the machine (exit 1) */
    bool bad_row;   /* one row is at fault, and a table can be read on behind it */
    bool has_lines; /* the line ends in the message are meant, as above a caret */
    char message[1024]; /* names the file, line, column or option, and what would work */
} io_error;

/* Both fill `error` and return false. */
bool io_fail(io_error *error, const char *format, ...) GLC_PRINTF(2);
bool io_fail_usage(io_error *error, const char *format, ...) GLC_PRINTF(2);

/* Marks the failure in `error` as a bad row's, and returns false. */
static inline bool io_blame_row(io_error *error) {
    error->bad_row = true;
    return false;
}

#endif
