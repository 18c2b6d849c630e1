/* Tables of numbers, read in batches in constant memory, whatever the file's format. */
#ifndef GLC_IO_TABLE_H
#define GLC_IO_TABLE_H

#include "io/error.h"

#include <glcluster/data.h>

typedef struct table table;

/* All zero means: guess everything, and use every numeric column. */
typedef struct table_options {
    const char *columns; /* --columns: names or 1-based numbers, and ranges, between commas */
    const char *ignore;  /* --ignore: the same */
    const char *weights; /* --weights: one column, which is then no feature */
    bool allow_missing;  /* missing values become NaN instead of an error */
    unsigned threads;    /* 0: one for each core */
    /* Hears what was guessed or left out, a sentence at a time. May be NULL. */
    void (*note)(void *user, const char *message);
    void *user;
    /* Delimited text. Each is the flag's argument as typed, which table_open() checks; NULL
     * guesses. */
    const char *separator; /* --separator: one character, "tab", or "space" for runs of blanks */
    const char *decimal;   /* --decimal: "." or "," */
    const char *thousands; /* --thousands: the character that groups digits; never guessed */
    const char *header;    /* --header: "yes" or "no" */
    const char *skip;      /* --skip: how many lines lie above the header, or the first row */
    const char *quote;     /* --quote: one character, or "none" */
    const char *na;        /* --na: more marks for a missing value, between commas; .npy too */
    const char *encoding;  /* --encoding: a name that iconv knows; NULL is UTF-8 */
} table_options;

/* Valid until the next read. */
typedef struct table_batch {
    glc_matrix features;   /* no rows: the table has ended */
    const double *weights; /* NULL without a weights column */
} table_batch;

/* "-" is standard input. A table without rows or without features is an error. The options' texts
 * must outlive the table. */
bool table_open(const char *path, const table_options *options, table **out, io_error *error);
bool table_read(table *t, table_batch *batch, io_error *error);
void table_close(table *t);

size_t table_feature_count(const table *t);

/* The features' names in the header; without a header, their column numbers in the file. */
const char *const *table_feature_names(const table *t);
bool table_has_header(const table *t);

/* True when all the features lie mapped in memory as float32, so that they need no reading and no
 * copy. Their values are unchecked. `*whole` lives until the table is closed. */
bool table_mapped(table *t, glc_matrix *whole);

/* The share of the input read so far, from 0 to 1; negative when its size is unknown. */
double table_progress(const table *t);

#endif
