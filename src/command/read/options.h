/* What a reader is asked for, and what it gives. */
#ifndef GLC_COMMAND_READ_OPTIONS_H
#define GLC_COMMAND_READ_OPTIONS_H

#include "command/base/span.h"

#include <glcluster/data.h>
#include <stdbool.h>

/* How numbers are written. 0 stands for no such mark, or none that is known. */
typedef struct number_marks {
    char decimal, thousands;
} number_marks;

typedef enum category_rule {
    CATEGORIES_NONE = 0, /* text is left out */
    CATEGORIES_AUTO,     /* it is left out, unless the table has no numbers */
    CATEGORIES_ONEHOT    /* text of few values becomes indicators, after a pass over all rows */
} category_rule;

/* What a missing value in a category becomes. */
typedef enum unanswered_rule {
    UNANSWERED_ZEROS = 0,
    UNANSWERED_MISSING, /* NaN */
    UNANSWERED_ERROR
} unanswered_rule;

/* How the lines of table_coding() start. */
#define CODING_CATEGORY "category="
#define CODING_VALUE "value="

/* All zero means: guess everything, and use every numeric column. */
typedef struct table_options {
    const char *columns;    /* --columns: names or 1-based numbers, and ranges, between commas */
    const char *ignore;     /* --ignore: the same */
    const char *weights;    /* --weights: one column, which is then no feature */
    const char *truth;      /* --truth: one column of classes, text or numbers; then no feature */
    bool hides_ignored;     /* for --report: refuse to ignore the weights or the truth */
    bool truth_is_optional; /* a table without that column then has no classes */
    /* Exactly these features, in this order, as a model asks for them; not with `columns` or
     * `ignore`. Names match in any letter case. Without names, or in a table without a header, the
     * 1-based numbers count. Either list may be NULL. */
    const char *const *feature_names;
    const uint32_t *feature_numbers;
    size_t feature_count;
    /* Columns of these names were features in a fit, so they are never taken for identifiers. */
    const char *const *fitted_names;
    size_t fitted_count; /* of the features, with or without names */
    /* Used unless `decimal` or `thousands` is given, or the first rows cannot be read with them. */
    number_marks fitted_marks;
    /* table_coding() of the fit, whose features these are. No rows are then read ahead. */
    span fitted_coding;
    category_rule categories;
    const char *nominal; /* --nominal: like `columns`; it implies CATEGORIES_ONEHOT */
    unanswered_rule unanswered;
    bool wants_marks; /* for table_marks() */
    bool transpose;   /* --transpose: columns are points; the table is then held in memory */
    bool rewindable;  /* allows table_rewind(); a pipe is copied to a temporary file as it comes */
    bool allow_missing; /* missing values become NaN instead of an error */
    /* For input that may be slow or endless. A pipe's layout is settled on the rows that have come
     * after a short wait, and a batch holds what has arrived. All rows before a fault are delivered
     * before it is told, and after one with `bad_row` reading can go on. */
    bool streaming; /* only with `rewindable` can it have categories of its own */
    /* With `streaming`: the writer may wait for the answer to each row, so one row settles a silent
     * pipe's layout, and no row is held back to see what follows it. */
    bool answers_rows;
    /* The rows are to be written again as cells, so a field of JSON without a column is an error.
     */
    bool needs_all_fields;
    /* Asked before each read from a pipe and while waiting for one; true fails it. May be NULL. */
    bool (*cancelled)(void);
    unsigned threads; /* 0: one for each core */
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
    glc_matrix features;    /* no rows: the table has ended */
    const double *weights;  /* NULL without a weights column */
    const int32_t *classes; /* NULL without `truth`; from 0 by first appearance, -1 if missing */
    /* NULL, or for each feature of each row whether it is one of the indicators, all 0, of a value
     * that `fitted_coding` lacks. */
    const bool *unseen;
} table_batch;

#endif
