/* Arrays of numbers, written as .npy or .tsv when the output's name says so, and else as CSV. */
#ifndef GLC_COMMAND_WRITE_ARRAY_H
#define GLC_COMMAND_WRITE_ARRAY_H

#include "command/write/output.h"

#include <stdint.h>

typedef enum array_type { ARRAY_INT32, ARRAY_FLOAT32, ARRAY_FLOAT64 } array_type;

typedef struct array {
    output *out;
    array_type type;
    uint64_t rows;
    size_t columns;           /* 0 for a vector, such as labels: one value a row */
    const char *const *names; /* the CSV header; NULL for none */
    unsigned threads;         /* that format text; 0: one for each core */
} array;

/* output_plan(), refusing names that promise another format. A NULL `path` gives a NULL `*out`. */
bool array_plan(output_set *set, const char *option, const char *path, output **out,
                io_error *error);

/* Opens the output and writes the header. Append all the rows, then close the output. */
bool array_begin(const array *a, io_error *error);
bool array_append(const array *a, const void *values, size_t rows, io_error *error);

/* The same, for rows that are not counted in advance. Set `a->rows` before the end, which closes
 * the output. */
bool array_begin_uncounted(const array *a, io_error *error);
bool array_end_uncounted(const array *a, io_error *error);

/* All three steps, for an array that is in memory. */
bool array_write(const array *a, const void *values, io_error *error);

#endif
