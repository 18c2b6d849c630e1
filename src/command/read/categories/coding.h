/* One-hot coding: a column of few values becomes a 0/1 indicator for each of them. A format reads
 * the numbers alone, and the indicators are put among them here, from the cells' text. */
#ifndef GLC_COMMAND_READ_CATEGORIES_CODING_H
#define GLC_COMMAND_READ_CATEGORIES_CODING_H

#include "command/read/categories/value.h"
#include "command/read/pass/reading.h"

typedef struct category {
    dictionary values; /* by value_key(), in the order of their indicators */
    size_t column;     /* its index in the file */
    size_t place;      /* among the chosen columns */
    size_t first;      /* its first indicator among the features */
    uint64_t unanswered, unseen;
    dictionary unseen_values; /* the first few */
} category;

/* A column of one value is a box that is ticked or left blank, so a blank is an answer too. */
static inline bool is_flag(const category *one) {
    return one->values.count == 1;
}

/* All zero codes nothing. */
typedef struct coding {
    category *at; /* in the order of their places */
    size_t count, capacity;
    size_t feature_count; /* numbers and indicators */
    size_t *number_features;
    char *text; /* what coding_parse() reads */
    double *rows;
    bool *unseen;
    size_t row_capacity, unseen_capacity;
    value_buffer buffer;
    bool has_told;
} coding;

/* Appends a category without values; NULL on failure. */
category *coding_add(coding *c, io_error *error);
bool coding_add_value(coding *c, category *to, span text, io_error *error);

/* Reads the `text` of an earlier coding: for each category a line "category=PLACE", and then a line
 * "value=TEXT" for each value. */
bool coding_parse(coding *c, span text, io_error *error);

/* How many more features there are than chosen columns. */
size_t coding_extra_features(const coding *c);

/* Once the columns are chosen: gives each feature its place, and writes `text`. */
bool coding_bind(coding *c, const reading *job, io_error *error);

/* Widens the latest batch of `job`. At the end of the table, tells of unknown values. */
bool coding_apply(coding *c, reading *job, table_batch *batch, io_error *error);

void coding_free(coding *c);

#endif
