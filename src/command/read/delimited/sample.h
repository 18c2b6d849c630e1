/* The first rows of a file, from which everything about it is guessed. */
#ifndef GLC_COMMAND_READ_DELIMITED_SAMPLE_H
#define GLC_COMMAND_READ_DELIMITED_SAMPLE_H

#include "command/read/delimited/cell.h"
#include "command/read/delimited/records.h"
#include "command/read/format.h"

#define SAMPLE_ROWS 1000

/* A walk over those rows. A copy walks on by itself, and shares `row`. */
typedef struct sample {
    cursor next;
    dialect how;
    const missing_marks *missing;
    fields *row;             /* the fields of the latest row; none if it could not be split */
    bool hash_may_name_rows; /* set when no other row holds numbers */
    size_t rows_seen;
    cursor before; /* the place of the latest row */
    record record;
    split_status status;
    bool is_marked; /* it starts with #, which a row of data may do too */
    bool after_gap; /* an empty row comes before it */
} sample;

/* Opens `text` on the job's input, behind its first `skip` lines, and reads the sample into it. */
bool sample_fetch(records *text, const reading *job, uint64_t skip, io_error *error);

/* Both pass over empty rows. The second also passes over marked lines. */
bool sample_next_line(sample *s);
bool sample_next(sample *s);

static inline cell_kind sample_cell(const sample *s, size_t index) {
    return index < s->row->count ? cell_classify(s->row->at[index], s->missing) : CELL_MISSING;
}

size_t sample_count_numbers(const sample *s);

/* A line that starts with # is a comment, unless it has a row's shape and its first cell is not
 * just a number behind the #: "#NV,0.5", or "#17,0.5" in a column of text. */
bool row_is_comment(const reading *job, span text, fields *row, dialect how);

/* For a line that was passed over: notes the first comment that has a row's shape. */
void row_note_struck_out(reading *job, record line, fields *row, dialect how);

/* True when `row` has `width` fields, but for empty ones at its end. Drops doubled tabs that would
 * make it too wide. */
bool row_fits(fields *row, size_t width, dialect how);

#endif
