#include "command/read/reading.h"

#include "command/read/binary/npy_header.h"
#include "command/read/cell/number.h"
#include "command/read/lines.h"
#include "command/read/message.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* The first to recognize a file reads it. Delimited text takes whatever is left. */
static const format *const formats[] = {&npy_format, &fvecs_format, &arff_format, &libsvm_format};

/* Text shows its format in its first whole line that is no comment. Only .npy has a magic number.
 */
static bool shows_format(span start) {
    if (npy_format.recognizes(NULL, start)) return true;
    cursor window = lines_preview(start);
    window.is_last = false;
    record line;
    while (!span_has(start, '\0') && lines_next_in(&window, '#', &line))
        if (!span_starts(line.text, "%")) return true;
    return false;
}

static bool shows_magic(span start) {
    return start.length >= strlen(NPY_MAGIC);
}

bool reading_recognize(reading *job, source *input, const table_options *options, io_error *error) {
    *job = (reading){.input = input,
                     .file = source_name(input),
                     .options = *options,
                     .separator = ',',
                     .decimal = '.',
                     .format = &delimited_format};
    span start;
    if (!missing_marks_parse(&job->missing, options->na, error) ||
        !source_glimpse(input, SOURCE_PEEK_MAX, options->encoding ? shows_magic : shows_format,
                        &start, error))
        return false;
    if (start.length == 0) return io_fail(error, "%s: the file is empty", job->file);
    if (options->encoding && !npy_format.recognizes(job, start) &&
        !(source_decode(input, options->encoding, error) &&
          source_glimpse(input, SOURCE_PEEK_MAX, shows_format, &start, error)))
        return false;
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
        if (!formats[i]->recognizes(job, start)) continue;
        job->format = formats[i];
        break;
    }
    return true;
}

bool reading_open(reading *job, source *input, const table_options *options, io_error *error) {
    if (!reading_recognize(job, input, options, error)) return false;
    if (options->transpose) job->format = &transposed_format;
    return job->format->open(job, &job->reader, error);
}

void reading_close(reading *job) {
    if (job->reader) job->format->close(job->reader);
    columns_free(&job->columns);
    missing_marks_free(&job->missing);
    *job = (reading){0};
}

bool reading_start(reading *job, io_error *error) {
    return job->format->start(job->reader, error);
}

/* Whether `cell`, an integer that may have a sign and grouped digits, is exactly `value`. */
static bool has_digits_of(span cell, double value) {
    char digits[DBL_MAX_10_EXP + 2];
    (void)snprintf(digits, sizeof digits, "%.0f", fabs(value));
    const char *next = digits;
    for (size_t i = 0; i < cell.length; i++) {
        if (!is_digit(cell.text[i]) || (next == digits && cell.text[i] == '0')) continue;
        if (cell.text[i] != *next++) return false;
    }
    return true;
}

static bool check_digits(reading *job, const glc_matrix *x, size_t index, io_error *error) {
    const column *c = &job->columns.at[index];
    for (size_t i = 0; i < x->n; i++) {
        const double value = ((const double *)x->values)[i * x->d + c->feature];
        span cell;
        if (!(fabs(value) >= NUMBER_EXACT_INTEGERS)) continue;
        if (!reading_cell(job, i, index, &cell, error)) return false;
        if (span_has(cell, job->decimal) || span_has(cell, 'e') || span_has(cell, 'E'))
            return true; /* a column of rounded numbers */
        if (has_digits_of(cell, value)) continue;
        io_note(&job->options,
                "%s, row %" PRIu64 ", column %s: %s is above 2^53 and loses its last digits, as "
                "others may; if they matter, subtract an offset from the column",
                job->file, job->rows_read + i + 1, column_label(index, c->name).text,
                excerpt(cell).text);
        job->told_of_lost_digits = true;
        break;
    }
    return true;
}

static bool has_huge_value(const glc_matrix *x) {
    if (x->type != GLC_FLOAT64) return false;
    const double *values = x->values;
    for (size_t i = 0; i < x->n * x->d; i++)
        if (fabs(values[i]) >= NUMBER_EXACT_INTEGERS) return true;
    return false;
}

bool reading_next(reading *job, table_batch *batch, io_error *error) {
    if (!job->format->read(job->reader, batch, error)) {
        job->rows_read += error->bad_row;
        return false;
    }
    if (!job->told_of_lost_digits && has_huge_value(&batch->features))
        for (size_t j = 0; j < job->columns.count && !job->told_of_lost_digits; j++)
            if (job->columns.at[j].role == ROLE_FEATURE &&
                !check_digits(job, &batch->features, j, error))
                return false;
    job->rows_read += batch->features.n;
    return job->rows_read > 0 || job->is_share ||
           io_fail(error, "%s: there are no rows of data", job->file);
}
