/* How a file of delimited text is written, guessed from its first rows. Every reader of such text
 * starts here: tables of numbers, the tables of joins and of documents, and files of labels. */
#ifndef GLC_COMMAND_READ_LAYOUT_LAYOUT_H
#define GLC_COMMAND_READ_LAYOUT_LAYOUT_H

#include "command/read/layout/decimal.h"

/* Zero it first, and do not move it. */
typedef struct layout {
    reading *job;
    syntax syntax;
    records text;
    sample rows;   /* from the first row on, until the window moves */
    fields row;    /* scratch space, which `rows` uses too */
    bool is_early; /* a slow pipe has given only a few rows to guess from */
    /* The rows down to this line, which a file's guess would have seen, are then checked against
     * it. */
    uint64_t provisional_until;
} layout;

/* Applies the options, refuses other kinds of file, and reads the first rows. */
bool layout_open(layout *l, reading *job, io_error *error);

/* Finds the separator and the header, makes the job's columns, and moves up to the first row. */
bool layout_settle(layout *l, io_error *error);

void layout_close(layout *l);

#endif
