/* New rows that lie far outside the values that a model was fitted to. */
#ifndef GLC_COMMAND_JOB_FAR_ROWS_H
#define GLC_COMMAND_JOB_FAR_ROWS_H

#include "command/dataset/dataset.h"
#include "command/runtime/json.h"

#include <glcluster/model.h>
#include <stdio.h>

/* All zero is closed. */
typedef struct far_rows {
    const glc_model *model;
    const dataset *input;
    double *low, *high; /* a value beyond these is far; NULL if the model cannot tell */
    uint64_t count, told;
    struct {
        uint64_t row, line;
        size_t column;
        double value;
    } first;
} far_rows;

bool far_rows_open(far_rows *f, const glc_model *model, const dataset *input, io_error *error);
void far_rows_close(far_rows *f);

/* Counts among the input's latest batch, passing over rows without a cluster. */
void far_rows_count(far_rows *f, const glc_matrix *rows, const int32_t *labels);

/* Warns if there is news: at the end any, and before it the first row or ten times the count. */
void far_rows_warn(far_rows *f, bool is_end);

void far_rows_print(FILE *to, const far_rows *f);
json_t *json_of_far_rows(const far_rows *f);

#endif
