/* Cuts JSON into records without parsing it, so that a file is never held whole. The records are
 * the elements of an array of objects or arrays, or else the values that follow one another, on a
 * line each or not. Lines of comments and Markdown fences between them are passed over. */
#ifndef GLC_COMMAND_READ_JSON_RECORDS_H
#define GLC_COMMAND_READ_JSON_RECORDS_H

#include "command/read/split/records.h"

#define JSON_MAX_HELD_MIB 256

/* A copy leads back to the same records for as long as `keeps_text` has been set. */
typedef struct json_place {
    size_t offset;
    uint64_t line, count; /* `count` of the records before it */
    enum { JSON_AT_START, JSON_IN_SEQUENCE, JSON_IN_ARRAY, JSON_AFTER_ARRAY, JSON_AT_END } phase;
    bool is_by_line; /* a line end ends a record, so that a torn line spoils no other */
    bool has_rows_as_arrays;
} json_place;

/* How far the record at the place has been searched for its end. */
typedef struct json_search {
    size_t length, depth;
    uint64_t lines;
    bool in_string;
} json_search;

typedef struct json_records {
    source *input;
    char *buffer;
    size_t capacity, length;
    bool has_ended, keeps_text;
    uint64_t skipped_lines; /* at the top; may be set after opening */
    json_place place;
    json_search search;
} json_records;

/* Whether text that begins with `start` is JSON. */
bool json_recognize(span start);

/* Passes over a byte order mark. */
bool json_records_open(json_records *r, source *input, io_error *error);
void json_records_close(json_records *r);

/* The next record as it is in the file, valid until the next call. Its text is NULL at the end and,
 * unless it `may_read`, when more input is needed; the place's phase says which. */
bool json_records_next(json_records *r, bool may_read, record *out, io_error *error);

/* Waits for more input. */
bool json_records_refill(json_records *r, io_error *error);

static inline void json_records_return(json_records *r, json_place place) {
    r->place = place;
    r->search = (json_search){0};
}

#endif
