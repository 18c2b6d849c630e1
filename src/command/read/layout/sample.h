/* The first rows of a file, from which everything about it is guessed. */
#ifndef GLC_COMMAND_READ_LAYOUT_SAMPLE_H
#define GLC_COMMAND_READ_LAYOUT_SAMPLE_H

#include "command/read/layout/row.h"

#define SAMPLE_ROWS 1000

/* A walk over those rows. A copy walks on by itself, and shares `row`. */
typedef struct sample {
    cursor next;
    dialect how;
    const missing_marks *missing;
    fields *row;             /* the fields of the latest row; none if it could not be split */
    bool has_no_comments;    /* as in a table of texts */
    bool hash_may_name_rows; /* set when no other row holds numbers */
    size_t rows_seen;
    cursor before; /* the place of the latest row */
    record record;
    split_status status;
    bool is_marked; /* it starts with #, which a row of data may do too */
    bool after_gap; /* an empty row comes before it */
} sample;

/* Both pass over empty rows. The second also passes over marked lines. */
bool sample_next_line(sample *s);
bool sample_next(sample *s);

static inline cell_kind sample_cell(const sample *s, size_t index) {
    return index < s->row->count ? cell_classify(s->row->at[index], s->missing) : CELL_MISSING;
}

size_t sample_count_numbers(const sample *s);

/* The rows of that width that are yet to come. */
size_t sample_count_rows(sample s, size_t width, bool with_numbers);

#endif
