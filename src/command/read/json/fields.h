/* How the fields of JSON records become columns. A nested object's fields get dotted names, and an
 * array of numbers is a vector, with a column for each. The first records are surveyed to find the
 * fields; then any record can be cut into cells. */
#ifndef GLC_COMMAND_READ_JSON_FIELDS_H
#define GLC_COMMAND_READ_JSON_FIELDS_H

#include "command/read/json/parser.h"
#include "command/read/pass/reading.h"

/* Where a cell's text lies in a buffer that may move. */
typedef struct cell_place {
    size_t start, length;
} cell_place;

/* Set the first two, and zero the rest. */
typedef struct json_fields {
    reading *job;
    const json_parser *parser;
    json_t *names;         /* borrowed: of the places in records that are arrays, or NULL */
    bool index_names_rows; /* whether it counts them or not */
    bool are_places;       /* the records are arrays, so a field is known by its place */
    dictionary paths;      /* numbers the fields of objects */
    struct json_field *at;
    size_t count, capacity;
    uint64_t surveyed, visited; /* records */
    text_buffer path;
    span_list vector;
    bool told_of_late_text;
} json_fields;

bool json_fields_survey(json_fields *f, json_t *row, uint64_t line, io_error *error);

/* Makes the job's columns from the survey so far. */
bool json_fields_make_columns(json_fields *f, io_error *error);

/* Fills a cell for each of the job's columns, which have their roles, and adds the texts to
 * `text`. */
bool json_fields_cut(json_fields *f, json_t *row, uint64_t line, cell_place *cells,
                     text_buffer *text, io_error *error);

void json_fields_free(json_fields *f);

#endif
