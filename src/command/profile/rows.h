/* The rows of a clustering, each with its label and weight, wherever they are kept. */
#ifndef GLC_COMMAND_PROFILE_ROWS_H
#define GLC_COMMAND_PROFILE_ROWS_H

#include "command/dataset/dataset.h"

#include <glcluster/result.h>

typedef struct labeled_row {
    size_t index;    /* among all rows, from 0 */
    size_t in_batch; /* for table_cells() and table_line(), when the table is read */
    int32_t label;   /* -1 is noise */
    double weight;
    const double *values; /* d, in the input's units; NaN is missing */
} labeled_row;

typedef bool (*row_visitor)(void *user, const labeled_row *row, io_error *error);

typedef struct row_source {
    const dataset *input;
    const glc_result *result;
    const glc_matrix *sample; /* the rows themselves, or NULL */
    /* Otherwise they come from the table as it is written, or else from the data set, which is
     * quicker but has no weights, and has filled in and normalized them. */
    bool from_table;
} row_source;

/* Visits, in order, every row that was not dropped. */
bool rows_visit(row_source source, row_visitor visit, void *user, io_error *error);

/* The rows that were kept, and yet are in no cluster. */
uint64_t rows_of_noise(const glc_result *r);

#endif
