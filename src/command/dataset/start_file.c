#include "command/dataset/start_file.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"
#include "command/write/cell_writer.h"
#include "command/write/path.h"
#include "library/os/caseless.h"

#include <stdlib.h>
#include <string.h>

/* The first free column that is called `name`, looking from `from` on and then from the start. In
 * a file of centers it is the very first one tried, so that wide tables take linear time. */
static size_t find_column(const table *t, const bool *taken, size_t from, const char *name,
                          int (*compare)(const char *, const char *)) {
    const size_t count = table_feature_count(t);
    for (size_t step = 0; step < count; step++) {
        const size_t j = (from + step) % count;
        const char *cell = table_feature_names(t)[j];
        if (!taken[j] && compare(csv_unguarded(cell), csv_unguarded(name)) == 0) return j;
    }
    return count;
}

static bool match_by_name(const table *t, const char *path, const dataset *input, size_t *source,
                          io_error *error) {
    const size_t count = table_feature_count(t);
    bool *taken = calloc(count, sizeof *taken);
    if (!taken) return io_fail(error, "out of memory");
    size_t j = 0;
    for (; j < input->d; j++) {
        const size_t from = j > 0 ? source[j - 1] + 1 : 0;
        source[j] = find_column(t, taken, from, input->names[j], strcmp);
        if (source[j] == count)
            source[j] = find_column(t, taken, from, input->names[j], glc_strcasecmp);
        if (source[j] == count) break;
        taken[source[j]] = true;
    }
    free(taken);
    return j == input->d ||
           io_fail(error,
                   "%s: the start file has no numeric column '%s', which %s uses; add it, or "
                   "remove the header to match columns by position",
                   input_name(path), input->names[j], input_name(input->path));
}

/* Finds, for each of the input's columns, its `source` in the start file. */
static bool match_columns(const table *t, const char *path, const dataset *input, size_t *source,
                          io_error *error) {
    if (input->has_header && table_has_header(t))
        return match_by_name(t, path, input, source, error);
    for (size_t j = 0; j < input->d; j++) source[j] = j;
    return table_feature_count(t) == input->d ||
           io_fail(error, "%s: the start file has %s, expected the %s used in %s", input_name(path),
                   counted(table_feature_count(t), "numeric column").text, grouped(input->d).text,
                   input_name(input->path));
}

static bool read_rows(table *t, const char *path, const dataset *input, const size_t *source,
                      start_file *start, io_error *error) {
    for (table_batch batch; table_read(t, &batch, error);) {
        const glc_matrix *rows = &batch.features;
        if (rows->n == 0) return true;
        if (batch.unseen)
            return io_fail(error, "%s: a category in the start file has a value that %s lacks",
                           input_name(path), input_name(input->path));
        if (start->k + rows->n > GLC_MAX_CLUSTERS)
            return io_fail(error,
                           "%s: the start file has more than %s rows, expected one a cluster",
                           input_name(path), grouped(GLC_MAX_CLUSTERS).text);
        double *grown = realloc(start->values, (start->k + rows->n) * input->d * sizeof *grown);
        if (!grown) return io_fail(error, "%s: out of memory", input_name(path));
        start->values = grown;
        for (size_t i = 0; i < rows->n; i++) {
            if (dataset_row_is_empty(rows, i)) continue;
            for (size_t j = 0; j < input->d; j++)
                grown[start->k * input->d + j] = matrix_value(rows, i, source[j]);
            start->k++;
        }
    }
    return false;
}

/* Names such as 2019 and 2020 look like a row to the reader, but we know them for what they are. */
static void drop_numeric_header(const dataset *input, start_file *start) {
    if (!input->has_header || start->k < 2) return;
    for (size_t j = 0; j < input->d; j++) {
        double name = 0;
        if (!parse_real(input->names[j], &name) || name != start->values[j]) return;
    }
    start->k--;
    memmove(start->values, start->values + input->d, start->k * input->d * sizeof *start->values);
}

static bool read_as(const table_options *layout, const char *path, const dataset *input,
                    start_file *start, io_error *error) {
    size_t *source = calloc(input->d, sizeof *source);
    if (!source) return io_fail(error, "out of memory");
    table *t = NULL;
    start->k = 0;
    table_options options = *layout;
    options.fitted_names = input->names;
    options.fitted_count = input->d;
    const bool read = table_open(path, &options, &t, error) &&
                      match_columns(t, path, input, source, error) &&
                      read_rows(t, path, input, source, start, error);
    if (read && !table_has_header(t)) drop_numeric_header(input, start);
    table_close(t);
    free(source);
    return read;
}

/* A few centers give the reader little to guess from, but we know what --centers writes. */
static bool read_as_saved_centers(const char *path, const dataset *input, start_file *start) {
    if (!input_can_reopen(path)) return false;
    const table_options layout = {.separator = path_has_extension(path, ".tsv") ? "tab" : ",",
                                  .decimal = ".",
                                  .header = input->has_header ? "yes" : "no"};
    io_error unused;
    if (!read_as(&layout, path, input, start, &unused)) return false;
    console_note(input->has_header ? "the start file's first line is taken for its header"
                                   : "the start file's first line is taken for a center");
    return true;
}

/* Rows like the data's own, whose categories are text and not yet indicators. */
static bool read_as_rows(const char *path, const dataset *input, start_file *start,
                         io_error *error) {
    const table_options layout = {.fitted_coding = span_of(table_coding(input->source)),
                                  .feature_names = input->names,
                                  .feature_numbers = input->numbers,
                                  .feature_count = input->d};
    return read_as(&layout, path, input, start, error);
}

bool start_file_read(const char *path, const dataset *input, start_file *start, io_error *error) {
    if (read_as(&(table_options){0}, path, input, start, error) ||
        read_as_saved_centers(path, input, start))
        return true;
    io_error as_rows = {0};
    if (input->categories && input->has_header && input_can_reopen(path)) {
        if (read_as_rows(path, input, start, &as_rows)) return true;
        if (!strstr(as_rows.message, "a column named")) *error = as_rows;
    }
    if (strstr(error->message, " --")) { /* the reader advises an option */
        const io_error cause = *error;
        io_fail(error, "%s (options describe the data alone, so change the start file itself)",
                cause.message);
    }
    return false;
}
