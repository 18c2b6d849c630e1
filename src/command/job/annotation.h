/* --annotate: the input's rows again, each with its cluster. */
#ifndef GLC_COMMAND_JOB_ANNOTATION_H
#define GLC_COMMAND_JOB_ANNOTATION_H

#include "command/read/table.h"
#include "command/write/cell_writer.h"

/* A NULL `path` gives a NULL `*out`. */
bool annotation_plan(output_set *outputs, const char *path, output **out, io_error *error);

/* Opens the output and writes the header. Free `w` with cell_writer_free(), on failure too. */
bool annotation_begin(cell_writer *w, output *out, const table *t, io_error *error);

/* Writes the `count` rows of the latest batch of `t`. */
bool annotation_append(cell_writer *w, table *t, const int32_t *labels, size_t count,
                       io_error *error);
bool annotation_end(cell_writer *w, io_error *error);

/* All three steps, by reading a rewindable table of `n` rows again. */
bool annotation_write(output *out, table *t, const int32_t *labels, size_t n, io_error *error);

#endif
