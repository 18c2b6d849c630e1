/* A file's columns, and which of them --columns, --ignore, --weights and --truth choose. */
#ifndef GLC_COMMAND_READ_PASS_COLUMNS_H
#define GLC_COMMAND_READ_PASS_COLUMNS_H

#include "command/base/error.h"
#include "command/base/span.h"
#include "command/read/options.h"

typedef enum column_kind {
    COLUMN_NUMBERS = 0,
    COLUMN_TEXT,
    COLUMN_ROW_NAMES,
    COLUMN_IDENTIFIERS, /* whole numbers, under a name such as customer_id */
    COLUMN_LABEL,       /* set apart by the format */
    COLUMN_EMPTY        /* as far as the file has been seen */
} column_kind;

typedef enum column_role {
    ROLE_LEFT_OUT = 0, /* for its kind */
    ROLE_IGNORED,      /* by the user */
    ROLE_FEATURE,
    ROLE_CATEGORY, /* chosen, and read as text */
    ROLE_WEIGHTS,
    ROLE_TRUTH
} column_role;

typedef struct column {
    char *name; /* NULL without one */
    column_kind kind;
    column_role role;
    size_t feature;   /* its place in a row of numbers, or among the categories */
    size_t place;     /* among both */
    bool is_category; /* if it is chosen; set before columns_choose() */
    /* What the format declares: numbers that are a few codes, dates, or the usual place of the
     * classes. */
    bool is_nominal, is_date, may_be_class;
    bool is_listed_nominal; /* in --nominal */
    /* What the first rows of delimited text have shown. Later rows must not contradict the first
     * two. */
    const char *unit;  /* as from cell_unit() */
    char *placeholder; /* the word that fills a column of text, as "-" may; else NULL */
    int lead;          /* of numbers over words */
    unsigned words, placeholders;
    bool has_point, has_integer;
} column;

/* The format fills in names and kinds; columns_choose() does the rest. */
typedef struct columns {
    column *at;
    size_t count;
    bool has_header;
    const char *first_name_mark; /* NULL, or the # that stood before the first name */
    size_t feature_count, category_count;
    /* In place of the columns' own `is_category`: whether a fit had one at each of so many places.
     */
    const bool *fitted_categories;
    size_t fitted_places;
    bool has_weights;
    bool has_truth;
    size_t truth; /* its index */
} columns;

/* Makes `count` unnamed columns of numbers, or refuses so many. */
bool columns_create(columns *c, size_t count, const char *file, io_error *error);
void columns_free(columns *c);

/* Copies the name of column `index`, unless it is empty. Refuses one that is not UTF-8, and tells
 * its `line` unless that is 0. */
bool columns_name(columns *c, size_t index, span name, const char *file, uint64_t line,
                  io_error *error);

bool columns_choose(columns *c, const table_options *options, const char *file, io_error *error);

/* Whether `word` is one column's name or number. */
bool columns_have(const columns *c, const char *word);

/* The column that `word` names or numbers, as the argument of `flag`. */
bool columns_find(columns *c, const table_options *options, const char *file, const char *flag,
                  span word, size_t *index, io_error *error);

/* Marks the columns of --nominal as categories. */
bool columns_mark_nominal(columns *c, const table_options *options, const char *file,
                          io_error *error);

/* The first few of some columns, in words. Start with zeros. */
typedef struct listing {
    char text[480];
    size_t length; /* without "and 3 more" */
    size_t count, shown;
} listing;

void listing_add(listing *list, size_t index, const char *name);

static inline bool column_is_chosen(const column *c) {
    return c->role == ROLE_FEATURE || c->role == ROLE_CATEGORY;
}

/* Whether its numbers are read. */
static inline bool column_is_used(const column *c) {
    return c->role == ROLE_FEATURE || c->role == ROLE_WEIGHTS;
}

#endif
