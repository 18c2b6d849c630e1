/* --annotate: the input's rows again, each with its cluster, as a table or as JSON Lines. */
#ifndef GLC_COMMAND_JOB_ANNOTATION_H
#define GLC_COMMAND_JOB_ANNOTATION_H

#include "command/read/table.h"
#include "command/write/cell_writer.h"

/* A NULL `path` gives a NULL `*out`. */
bool annotation_plan(output_set *outputs, const char *path, output **out, io_error *error);

/* Whether `out` gets JSON Lines: by its name, or as standard output for an input of JSON. */
bool annotation_is_json(const output *out, bool input_is_json);

/* Opens the output and writes the header. Free `w` with cell_writer_free(), on failure too. */
bool annotation_begin(cell_writer *w, output *out, const table *t, io_error *error);

/* Writes the `count` rows of the latest batch of `t`. */
bool annotation_append(cell_writer *w, table *t, const int32_t *labels, size_t count,
                       io_error *error);

/* Writes one row that was copied out of `t`, and does not flush. `cells` has one for each column,
 * and then, for JSON, its table_object(). NULL is a row of empty cells. */
bool annotation_append_row(cell_writer *w, const table *t, const span *cells, int32_t label,
                           io_error *error);
bool annotation_end(cell_writer *w, io_error *error);

/* All three steps, by reading a rewindable table of `n` rows again. */
bool annotation_write(output *out, table *t, const int32_t *labels, size_t n, io_error *error);

/* The same steps for rows that come from no `table`, as documents do. Set the first group. */
typedef struct annotation {
    const void *input;
    const char *(*name)(const void *input, size_t index); /* of a column; may give NULL */
    size_t width;
    bool has_header;
    const char *header_mark; /* may be NULL */
    char separator;
    bool input_is_json;

    cell_writer *writer;
    bool copies_objects; /* a row is then one cell: its JSON object, as the input has it */
    bool is_json;
    char label_name[32];
} annotation;

bool annotation_open(annotation *a, cell_writer *w, output *out, io_error *error);

/* NULL `cells` are a row of empty ones. The row is out after the next cell_flush(). */
bool annotation_put(const annotation *a, const span *cells, int32_t label, io_error *error);

#endif
