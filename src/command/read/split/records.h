/* Finds the records of delimited text: lines, joined where a quoted field runs across them.
 * Lines end in LF, CRLF or CR. */
#ifndef GLC_COMMAND_READ_SPLIT_RECORDS_H
#define GLC_COMMAND_READ_SPLIT_RECORDS_H

#include "command/read/source.h"
#include "command/read/split/fields.h"

#define MAX_RECORD_MIB 16
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct record {
    span text; /* as in the file, without its line end */
    uint64_t line;
} record;

/* A place in the text. A copy can read ahead and leave the original where it was. */
typedef struct cursor {
    span rest;
    uint64_t line;
    bool after_cr; /* so that an LF which comes next ends no further line */
    bool is_last;  /* no text comes after `rest` */
} cursor;

/* A window that slides over a source. */
typedef struct records {
    source *input;
    char *buffer;
    size_t capacity;
    cursor next;
} records;

/* Passes over a byte order mark. */
bool records_open(records *r, source *input, io_error *error);
void records_close(records *r);

/* Moves the window up to `r->next` and reads more text, ending the life of earlier records. */
bool records_refill(records *r, io_error *error);

/* Refills until the window is full and, within its limit, holds `lines` lines; or until the source
 * is late. */
bool records_look_ahead(records *r, size_t lines, io_error *error);

/* The next record, for which the window may move. At the end its text is NULL. */
bool records_next(records *r, dialect how, record *out, io_error *error);

/* For a record that fields_split() would not take. */
bool record_fail_split(const char *file, uint64_t line, split_status status, bool suggests_option,
                       io_error *error);

static inline bool records_are_full(const records *r) {
    return r->next.is_last || r->next.rest.length == r->capacity;
}

/* False when no whole record is left in the window. */
bool cursor_next(cursor *c, dialect how, record *out);

static inline bool record_has_lines(span text) {
    return span_has(text, '\n') || span_has(text, '\r');
}

/* The place of a record that is still in the window. */
static inline cursor records_place_of(const records *r, record line) {
    return (cursor){span_between(line.text.text, span_end(r->next.rest)), line.line, false,
                    r->next.is_last};
}

#endif
