/* Finds the table in a file that is one JSON value: an API's answer, or a frame from pandas. */
#ifndef GLC_COMMAND_READ_JSON_DOCUMENT_H
#define GLC_COMMAND_READ_JSON_DOCUMENT_H

#include "command/read/json/parser.h"
#include "command/read/options.h"

/* Zero it first. */
typedef struct json_document {
    json_t *rows;          /* NULL if the value is a row itself */
    json_t *names;         /* of the places in rows that are arrays, or NULL */
    bool index_names_rows; /* the field "index" does */
} json_document;

/* `root` comes from the parser's latest parse. Fails where it could be two tables. */
bool json_document_open(json_document *d, json_t *root, const json_parser *parser,
                        const source *input, const table_options *options, io_error *error);
void json_document_close(json_document *d);

#endif
