/* --json. Builders return NULL when memory runs out, which jansson passes up to json_print(). */
#ifndef GLC_CLI_JSON_H
#define GLC_CLI_JSON_H

#include "cli/job.h"

#include <jansson.h>

/* JSON is UTF-8, so other text has '?' for every byte that is not ASCII. */
json_t *json_of_text(const char *text);

/* Appends `item` to `list`, taking both; returns the list. */
json_t *json_appended(json_t *list, json_t *item);

/* A finished job's result. A command may add keys of its own. */
json_t *json_of_job(const job *j);

/* Prints `value` as one line of standard output, and releases it. */
bool json_print(json_t *value, io_error *error);

#endif
