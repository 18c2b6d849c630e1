/* --json. Builders return NULL when memory runs out, which jansson passes up to json_print(). */
#ifndef GLC_COMMAND_RUNTIME_JSON_H
#define GLC_COMMAND_RUNTIME_JSON_H

#include "command/arguments/options.h"
#include "command/write/output.h"

#include <jansson.h>

/* JSON is UTF-8, so other text has '?' for every byte that is not ASCII. */
json_t *json_of_text(const char *text);

/* Appends `item` to `list`, taking both; returns the list. */
json_t *json_appended(json_t *list, json_t *item);

/* Null unless `value` is finite. */
json_t *json_of_real(double value);
json_t *json_of_reals(const double *values, size_t n);
json_t *json_of_hash(uint64_t hash);
json_t *json_of_count(uint64_t count);
json_t *json_of_counts(const uint64_t *counts, size_t n);

typedef struct json_member {
    const char *key;
    json_t *value;
} json_member;

/* An object, which takes the values. */
json_t *json_of_members(const json_member *members, size_t count);
#define JSON_OBJECT_OF(...) json_of_list((const json_member[]){__VA_ARGS__, {0}})
json_t *json_of_list(const json_member *members); /* up to a NULL key */

/* Adds the members of `more` to `object`, taking both; returns the object. */
json_t *json_merged(json_t *object, json_t *more);

/* Fails if --json or --every, and a planned output would both write standard output. */
bool json_check_stdout(const settings *s, const output_set *outputs, io_error *error);

/* Prints `value` as one line of standard output, and releases it. */
bool json_print(json_t *value, io_error *error);

#endif
