/* Tells a spreadsheet's row of totals from a point. */
#ifndef GLC_COMMAND_READ_LAYOUT_TOTAL_H
#define GLC_COMMAND_READ_LAYOUT_TOTAL_H

#include "command/read/layout/sample.h"

/* What is known of the rows so far. Zero it first. */
typedef struct totals {
    const reading *job;
    struct column_sums *sums; /* for each feature */
    size_t label;             /* the first column of text; SIZE_MAX without one */
    size_t shortest, longest; /* of its cells */
    bool name_is_category;    /* several rows are called "Total" */
} totals;

bool totals_open(totals *t, const reading *job, sample rows, io_error *error);
void totals_close(totals *t);

void totals_add(totals *t, const double *features);

/* The row is a total if it is one of the last so many rows: 0 for a plain point, and more than 1
 * where it is beyond doubt, since a row of means may follow a row of sums. */
size_t totals_rows_from_end(const totals *t, const fields *row, const double *features);

enum { TOTALS_MOST_ROWS = 3 };

#endif
