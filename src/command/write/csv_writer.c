#include "command/write/csv_writer.h"

#include "command/write/decimal.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* Threads format a round of slices side by side; the slices are then written in order. */
enum {
    SLICES = 16,
    SLICE_VALUES = 16384,
    SLICE_BYTES = SLICE_VALUES * (DECIMAL_MAX + 1),
    ROUND_VALUES = SLICES * SLICE_VALUES
};

static bool out_of_memory(const array *a, io_error *error) {
    return io_fail(error, "cannot write %s: out of memory", output_path(a->out));
}

char csv_separator(const output *out, char usual) {
    if (output_has_extension(out, ".tsv")) return '\t';
    if (output_has_extension(out, ".csv") && (usual == '\t' || usual == ' ')) return ',';
    return usual;
}

bool csv_starts_formula(char first) {
    return first != '\0' && strchr("=+-@\t\r", first);
}

const char *csv_unguarded(const char *cell) {
    return cell[0] == '\'' && csv_starts_formula(cell[1]) ? cell + 1 : cell;
}

static bool put_text(const array *a, const char *text, char terminator, io_error *error) {
    const size_t text_size = strlen(text) + 2;
    const size_t cell_size = 2 * text_size + 1; /* every character may be a quote, and doubled */
    char *guarded = malloc(text_size + cell_size);
    if (!guarded) return out_of_memory(a, error);
    char *cell = guarded + text_size;
    const int length =
        snprintf(guarded, text_size, "%s%s", csv_starts_formula(text[0]) ? "'" : "", text);
    size_t size = csv_write(cell, cell_size, guarded, (size_t)length);
    cell[size++] = terminator;
    const bool written = output_write(a->out, cell, size, error);
    free(guarded);
    return written;
}

bool csv_put_header(const array *a, io_error *error) {
    const size_t count = a->names ? array_row_length(a) : 0;
    const char separator = csv_separator(a->out, ',');
    for (size_t j = 0; j < count; j++)
        if (!put_text(a, a->names[j], (char)(j + 1 < count ? separator : '\n'), error))
            return false;
    return true;
}

static char *format_value(char *text, array_type type, const void *values, size_t i) {
    if (type == ARRAY_INT32) return decimal_int32(text, ((const int32_t *)values)[i]);
    if (type == ARRAY_FLOAT32) return decimal_float(text, ((const float *)values)[i]);
    return decimal_double(text, ((const double *)values)[i]);
}

/* A slice may begin and end anywhere in a row. Returns the size of its text. */
static size_t format_slice(const array *a, const void *values, size_t first, size_t count,
                           char *text) {
    const size_t row_length = array_row_length(a);
    const char separator = csv_separator(a->out, ',');
    size_t column = first % row_length;
    char *end = text;
    for (size_t i = first; i < count && i < first + SLICE_VALUES; i++) {
        end = format_value(end, a->type, values, i);
        if (++column == row_length) column = 0;
        *end++ = (char)(column ? separator : '\n');
    }
    return (size_t)(end - text);
}

#ifdef _OPENMP
static int thread_count(const array *a, size_t values) {
    if (values <= SLICE_VALUES) return 1;
    const int wanted = a->threads ? (int)a->threads : omp_get_max_threads();
    return wanted < SLICES ? wanted : SLICES;
}
#endif

bool csv_put_rows(const array *a, const void *values, size_t rows, io_error *error) {
    const size_t count = rows * array_row_length(a);
    char *text = malloc((size_t)SLICES * SLICE_BYTES);
    if (!text) return out_of_memory(a, error);
    bool written = true;
    for (size_t first = 0; written && first < count; first += ROUND_VALUES) {
        size_t sizes[SLICES];
#pragma omp parallel for schedule(dynamic) num_threads(thread_count(a, count))
        for (size_t s = 0; s < SLICES; s++)
            sizes[s] =
                format_slice(a, values, first + s * SLICE_VALUES, count, text + s * SLICE_BYTES);
        for (size_t s = 0; written && s < SLICES; s++)
            written = output_write(a->out, text + s * SLICE_BYTES, sizes[s], error);
    }
    free(text);
    return written;
}
