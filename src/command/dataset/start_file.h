/* --init FILE: start centers from a table, such as an earlier run's --centers. */
#ifndef GLC_COMMAND_DATASET_START_FILE_H
#define GLC_COMMAND_DATASET_START_FILE_H

#include "command/dataset/dataset.h"

/* All zero is empty. */
typedef struct start_file {
    double *values; /* k rows, in the order of the input's columns */
    size_t k;
    glc_matrix centers; /* the same, as start_read() leaves them for the library */
} start_file;

/* When both tables have a header, columns are matched by name; otherwise by position. The file's
 * layout is guessed afresh, since the text options describe the input. Free `start->values`, on
 * failure too. */
bool start_file_read(const char *path, const dataset *input, start_file *start, io_error *error);

#endif
