/* Cuts one record of delimited text into its fields. libcsv reads those with quotes. */
#ifndef GLC_COMMAND_READ_SPLIT_FIELDS_H
#define GLC_COMMAND_READ_SPLIT_FIELDS_H

#include "command/base/span.h"

typedef struct dialect {
    char separator; /* a space stands for any run of spaces and tabs */
    char quote;     /* 0: none */
    bool squeeze;   /* a run of separators is one separator */
} dialect;

/* Zero it, use it for any number of records, then free it. */
typedef struct fields {
    span *at; /* trimmed and unquoted; valid while the record is, until the next split */
    size_t count;
    size_t capacity;
    char *unquoted;
    size_t unquoted_capacity;
} fields;

typedef enum split_status {
    SPLIT_OK,
    SPLIT_BAD_QUOTE,
    SPLIT_TOO_MANY, /* far more fields than a table may have columns */
    SPLIT_NO_MEMORY
} split_status;

split_status fields_split(fields *f, span record, dialect how);
void fields_free(fields *f);

size_t fields_filled(const fields *f);        /* how many are not empty */
size_t fields_trimmed_count(const fields *f); /* without the empty ones at the end */
void fields_drop_empty(fields *f);

/* The length of the record that starts `text`, whose quoted fields may hold line ends, without
 * its own line end. All of `text` if the record does not end within it. */
size_t fields_record_length(span text, dialect how);

/* "commas", "tabs" and so on. */
const char *separator_name(char separator);

#endif
