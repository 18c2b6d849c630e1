/* Warnings about columns that decide the clusters by accident. */
#ifndef GLC_COMMAND_DATASET_ADVICE_H
#define GLC_COMMAND_DATASET_ADVICE_H

#include "command/dataset/dataset.h"

/* What the first rows showed, before they were rounded or scaled. All zero has seen nothing. */
typedef struct advice {
    struct column_trend *trends;
    size_t rows;
    bool keeps_moments; /* set it for advice_give_on_start(); a data set has its own */
} advice;

/* Show it the rows in order; it looks at the first few thousand. */
bool advice_observe(advice *a, const glc_matrix *rows, io_error *error);

/* Warns of columns that look like row numbers or classes, or hold a mark for missing values, and,
 * if `can_scale`, of a few with nearly all the variance. Notes a table that may lie on its side. */
bool advice_give(const advice *a, const dataset *input, bool can_scale, glc_context *ctx,
                 io_error *error);

/* For a stream, which has no whole to judge: the same warnings, from the rows observed alone. */
bool advice_has_seen_enough(const advice *a);
void advice_give_on_start(const advice *a, const dataset *input);

void advice_free(advice *a);

#endif
