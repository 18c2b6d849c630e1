/* When rows are written as JSON Lines, and not as a table. */
#ifndef GLC_COMMAND_WRITE_JSON_LINES_H
#define GLC_COMMAND_WRITE_JSON_LINES_H

#include "command/write/path.h"

#include <string.h>

/* By the output's name, or on standard output for an input of JSON. */
static inline bool json_lines_are_wanted(const char *path, bool input_is_json) {
    return path_has_extension(path, ".jsonl") || path_has_extension(path, ".ndjson") ||
           (input_is_json && strcmp(path, "-") == 0);
}

#endif
