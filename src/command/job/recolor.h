/* --recolor: the input picture again, with each pixel in the color of its cluster's center. */
#ifndef GLC_COMMAND_JOB_RECOLOR_H
#define GLC_COMMAND_JOB_RECOLOR_H

#include "command/dataset/dataset.h"
#include "command/write/output.h"

/* A NULL `path` gives a NULL `*out`. */
bool recolor_plan(output_set *outputs, const char *path, output **out, io_error *error);

/* Once the input is open: fails unless its centers will be colors, or `out` is NULL. */
bool recolor_check(const output *out, const dataset *input, glc_metric metric, io_error *error);

/* `centers` are k x 3, and `labels` are those of all the input's rows. */
bool recolor_write(output *out, const dataset *input, const double *centers, size_t k,
                   const int32_t *labels, io_error *error);

#endif
