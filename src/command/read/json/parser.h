/* Parses a record with Jansson, but keeps its numbers as they are spelled. Jansson would refuse
 * Python's NaN and integers beyond 64 bits, and would allocate for each number of a vector. So in
 * the tree an integer stands for a run of numbers with only commas between them. */
#ifndef GLC_COMMAND_READ_JSON_PARSER_H
#define GLC_COMMAND_READ_JSON_PARSER_H

#include "command/read/split/records.h"

#include <jansson.h>

#define JSON_MAX_DEPTH 64

typedef struct span_list {
    span *at;
    size_t count, capacity;
} span_list;

typedef struct text_buffer {
    char *text;
    size_t length, capacity;
} text_buffer;

bool text_buffer_add(text_buffer *b, span text, io_error *error);

/* Zero it, use it for any number of records, then free it. */
typedef struct json_parser {
    span_list numbers; /* within the record's text */
    size_t *run_ends;
    size_t run_count, run_capacity;
    text_buffer outline; /* what Jansson is given */
} json_parser;

/* An object or array, for json_decref(). Its numbers last as long as the record's text, and until
 * the next parse. A fault in the text is a bad row's. */
bool json_parse(json_parser *p, record r, const char *file, json_t **out, io_error *error);
void json_parser_free(json_parser *p);

/* The numbers that an integer in the tree stands for. */
const span *json_numbers(const json_parser *p, const json_t *run, size_t *count);

/* As json_array_size(), but it counts each number of a run. */
size_t json_length(const json_parser *p, const json_t *array);

/* A new array in which each number of a run is a string of its own; NULL without memory. */
json_t *json_elements(const json_parser *p, const json_t *array);

/* Anything but an object or array, as a cell of CSV would have it: null is empty. */
span json_cell(const json_parser *p, const json_t *value);

/* Adds `value` as JSON. */
bool json_spell(const json_parser *p, json_t *value, text_buffer *to, io_error *error);

static inline bool json_is_container(const json_t *value) {
    return json_is_object(value) || json_is_array(value);
}

#endif
