/* Reads bytes as a table, from a temporary file or a pipe, and keeps all that came of it. */
#ifndef GLC_TESTS_IO_FIXTURE_H
#define GLC_TESTS_IO_FIXTURE_H

#include "command/base/span.h"
#include "command/read/table.h"

typedef struct outcome {
    bool ok;
    io_error error;
    char notes[4096];
    char summary[512]; /* the start of the table, as "x y|1 2|3 4"; a weight ends its row */
    size_t n, d;
    double *values; /* n x d */
    glc_type type;
    bool mapped;
    double progress;
} outcome;

/* The outcome lives until the next of these calls. */
const outcome *read_file(span bytes, table_options options);
const outcome *read_pipe(span bytes, size_t bytes_per_write, table_options options);

/* One gzip member, which lives until the next call. */
span gzipped(span bytes);

#endif
